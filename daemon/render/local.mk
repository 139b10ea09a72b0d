daemon_libdaemon_a_SOURCES += \
	daemon/render/figures/bitmap.c daemon/render/figures/bitmap.h \
	daemon/render/figures/blob.c daemon/render/figures/blob.h \
	daemon/render/figures/face-shape.h \
	daemon/render/figures/face.c daemon/render/figures/face.h \
	daemon/render/figures/figures.c daemon/render/figures/figures.h \
	daemon/render/figures/lettering.c daemon/render/figures/lettering.h \
	daemon/render/figures/polygon.c daemon/render/figures/polygon.h \
	daemon/render/figures/polygon-paint.c daemon/render/figures/polygon-paint.h \
	daemon/render/figures/sweep.c daemon/render/figures/sweep.h \
	daemon/render/looks/box.c \
	daemon/render/looks/cone.c \
	daemon/render/looks/look.h \
	daemon/render/looks/looks.c daemon/render/looks/looks.h \
	daemon/render/looks/palette.h \
	daemon/render/looks/picture.c \
	daemon/render/looks/pointer.c \
	daemon/render/looks/sketch.h \
	daemon/render/looks/stack.c daemon/render/looks/stack.h \
	daemon/render/looks/text.c \
	daemon/render/looks/timer-caption.c daemon/render/looks/timer-caption.h \
	daemon/render/looks/timer-digits.c daemon/render/looks/timer-digits.h \
	daemon/render/looks/timer-style.h \
	daemon/render/looks/timer.c \
	daemon/render/raster/canvas.c daemon/render/raster/canvas.h \
	daemon/render/raster/frame.h \
	daemon/render/raster/geometry.h \
	daemon/render/raster/kernels-128-bit.c \
	daemon/render/raster/kernels-avx2.c \
	daemon/render/raster/kernels-generic.c \
	daemon/render/raster/kernels-vector.h \
	daemon/render/raster/kernels-edges.h daemon/render/raster/vectors.h \
	daemon/render/raster/kernels.c daemon/render/raster/kernels.h \
	daemon/render/raster/pixels.h \
	daemon/render/raster/spans.h \
	daemon/render/raster/tile-pool.c daemon/render/raster/tile-pool.h \
	daemon/render/raster/tile-set.c daemon/render/raster/tile-set.h \
	daemon/render/renderer.c daemon/render/renderer.h \
	daemon/render/snapshot.c daemon/render/snapshot.h \
	daemon/render/sprites/frame-cache.c daemon/render/sprites/frame-cache.h \
	daemon/render/sprites/sprite.c daemon/render/sprites/sprite.h \
	daemon/render/sprites/scaling.c daemon/render/sprites/scaling.h \
	daemon/render/sprites/sprites.c daemon/render/sprites/sprites.h \
	daemon/render/sprites/job-thread.c daemon/render/sprites/job-thread.h \
	daemon/render/text/block.c daemon/render/text/block.h \
	daemon/render/text/capitals.c daemon/render/text/capitals.h \
	daemon/render/text/fonts.h \
	daemon/render/text/glyphs.c daemon/render/text/glyphs.h \
	daemon/render/text/stamps.c daemon/render/text/stamps.h \
	daemon/render/text/typeset.c daemon/render/text/typeset.h

if HAVE_PANGO
daemon_libdaemon_a_SOURCES += \
	daemon/render/text/catalog.c daemon/render/text/catalog.h \
	daemon/render/text/fonts.c \
	daemon/render/text/glyph-cache.c daemon/render/text/glyph-cache.h \
	daemon/render/text/pango.c daemon/render/text/pango.h \
	daemon/render/text/stamper.c daemon/render/text/stamper.h
else
daemon_libdaemon_a_SOURCES += daemon/render/text/fonts-none.c
endif
