daemon_libdaemon_a_SOURCES += \
	daemon/render/blob.c daemon/render/blob.h \
	daemon/render/canvas.c daemon/render/canvas.h \
	daemon/render/caption.c daemon/render/caption.h \
	daemon/render/face.c daemon/render/face.h \
	daemon/render/figures.c daemon/render/figures.h \
	daemon/render/fonts.h \
	daemon/render/frame.h \
	daemon/render/geometry.h \
	daemon/render/glyphs.c daemon/render/glyphs.h \
	daemon/render/kernels.c daemon/render/kernels.h \
	daemon/render/kernels-128-bit.c \
	daemon/render/kernels-avx2.c \
	daemon/render/kernels-scalar.c \
	daemon/render/kernels-vector.h \
	daemon/render/lettering.c daemon/render/lettering.h \
	daemon/render/line-up.c \
	daemon/render/picture.c daemon/render/picture.h \
	daemon/render/placed-timer.h \
	daemon/render/polygon.c daemon/render/polygon.h \
	daemon/render/render.c daemon/render/render.h \
	daemon/render/sketch.h \
	daemon/render/sketch-cones.c \
	daemon/render/sketch-pointers.c \
	daemon/render/sketch-timers.c \
	daemon/render/spans.h \
	daemon/render/sprites.c daemon/render/sprites.h \
	daemon/render/sweep.c daemon/render/sweep.h \
	daemon/render/tile-pool.c daemon/render/tile-pool.h \
	daemon/render/tile-set.c daemon/render/tile-set.h \
	daemon/render/timer-look.c \
	daemon/render/typesetter.c daemon/render/typesetter.h

if HAVE_FCFT
daemon_libdaemon_a_SOURCES += daemon/render/fonts.c
else
daemon_libdaemon_a_SOURCES += daemon/render/fonts-none.c
endif
