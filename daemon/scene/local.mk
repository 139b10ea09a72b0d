daemon_libdaemon_a_SOURCES += \
	daemon/scene/image.h \
	daemon/scene/journal.c daemon/scene/journal.h \
	daemon/scene/roster.c daemon/scene/roster.h \
	daemon/scene/scene.h \
	daemon/scene/screen.h \
	daemon/scene/space.c daemon/scene/space.h \
	daemon/scene/timer.h daemon/scene/timers.h
