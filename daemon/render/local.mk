daemon_libdaemon_a_SOURCES += \
	daemon/render/figures/blob.c daemon/render/figures/blob.h \
	daemon/render/figures/face-shape.h \
	daemon/render/figures/face.c daemon/render/figures/face.h \
	daemon/render/figures/figures.c daemon/render/figures/figures.h \
	daemon/render/figures/glyphs.c daemon/render/figures/glyphs.h \
	daemon/render/figures/lettering.c daemon/render/figures/lettering.h \
	daemon/render/figures/polygon.c daemon/render/figures/polygon.h \
	daemon/render/figures/sweep.c daemon/render/figures/sweep.h \
	daemon/render/looks/cone.c \
	daemon/render/looks/line-up.c \
	daemon/render/looks/looks.h \
	daemon/render/looks/placed-timer.h \
	daemon/render/looks/pointer.c \
	daemon/render/looks/sketch.h \
	daemon/render/looks/timer-caption.c daemon/render/looks/timer-caption.h \
	daemon/render/looks/timer-face.c \
	daemon/render/looks/timer.c \
	daemon/render/raster/canvas.c daemon/render/raster/canvas.h \
	daemon/render/raster/frame.h \
	daemon/render/raster/geometry.h \
	daemon/render/raster/kernels-128-bit.c \
	daemon/render/raster/kernels-avx2.c \
	daemon/render/raster/kernels-vector.h \
	daemon/render/raster/kernels.c daemon/render/raster/kernels.h \
	daemon/render/raster/picture.c daemon/render/raster/picture.h \
	daemon/render/raster/spans.h \
	daemon/render/raster/tile-pool.c daemon/render/raster/tile-pool.h \
	daemon/render/raster/tile-set.c daemon/render/raster/tile-set.h \
	daemon/render/renderer.c daemon/render/renderer.h \
	daemon/render/sprites/sprites.c daemon/render/sprites/sprites.h \
	daemon/render/text/fonts.h \
	daemon/render/text/typesetter.c daemon/render/text/typesetter.h

if HAVE_FCFT
daemon_libdaemon_a_SOURCES += daemon/render/text/fonts.c
else
daemon_libdaemon_a_SOURCES += daemon/render/text/fonts-none.c
endif
