daemon_libdaemon_a_SOURCES += \
	daemon/scene/schedule/hours.c daemon/scene/schedule/hours.h \
	daemon/scene/schedule/periods.c daemon/scene/schedule/periods.h \
	daemon/scene/schedule/schedules.c daemon/scene/schedule/schedules.h
