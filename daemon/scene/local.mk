daemon_libdaemon_a_SOURCES += \
	daemon/scene/image.c daemon/scene/image.h \
	daemon/scene/undo-log.c daemon/scene/undo-log.h \
	daemon/scene/once.c daemon/scene/once.h \
	daemon/scene/object-table.c daemon/scene/object-table.h \
	daemon/scene/scene.c daemon/scene/scene.h \
	daemon/scene/schedule.c daemon/scene/schedule.h \
	daemon/scene/screen.h \
	daemon/scene/space.c daemon/scene/space.h \
	daemon/scene/timer-options.c daemon/scene/timer-options.h \
	daemon/scene/timer.c daemon/scene/timer.h \
	daemon/scene/timers-change.c daemon/scene/timers-idle.c daemon/scene/timers-persist.c \
	daemon/scene/timers-index.c \
	daemon/scene/timers-private.h daemon/scene/timers.c daemon/scene/timers.h
daemon_libdaemon_a_SOURCES += \
	daemon/scene/goo.c daemon/scene/goo.h \
	daemon/scene/pointer.c daemon/scene/pointer.h \
	daemon/scene/pointer-device.c daemon/scene/pointer-private.h \
	daemon/scene/pointer-look.c daemon/scene/pointer-look.h
daemon_libdaemon_a_SOURCES += \
	daemon/scene/cone.c daemon/scene/cone.h \
	daemon/scene/cone-turning.c daemon/scene/cone-turning.h \
	daemon/scene/sight.c daemon/scene/sight.h daemon/scene/sight-private.h \
	daemon/scene/sight-gaze.c \
	daemon/scene/sight-marks.c \
	daemon/scene/sight-realm.c \
	daemon/scene/sight-shown.c \
	daemon/scene/target.c daemon/scene/target.h \
	daemon/scene/wall.c daemon/scene/wall.h daemon/scene/wall-private.h \
	daemon/scene/wall-put.c
