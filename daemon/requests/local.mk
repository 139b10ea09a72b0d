daemon_libdaemon_a_SOURCES += \
	daemon/requests/clock.c \
	daemon/requests/cone-region.c \
	daemon/requests/cone-snapshot.c daemon/requests/cone-snapshot.h \
	daemon/requests/cone.c \
	daemon/requests/configuration.c \
	daemon/requests/connection.c \
	daemon/requests/device.c \
	daemon/requests/display.c \
	daemon/requests/fonts.c daemon/requests/fonts.h \
	daemon/requests/handlers.c daemon/requests/handlers.h \
	daemon/requests/image.c \
	daemon/requests/pointer.c \
	daemon/requests/scene.c \
	daemon/requests/schedule.c \
	daemon/requests/sees.c \
	daemon/requests/snapshot.c \
	daemon/requests/space.c \
	daemon/requests/takings.c \
	daemon/requests/target.c \
	daemon/requests/timer.c \
	daemon/requests/wall.c \
	daemon/requests/widget.c \
	daemon/requests/window.c
