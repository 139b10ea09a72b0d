daemon_libdaemon_a_SOURCES += \
	daemon/server/audience.c daemon/server/audience.h \
	daemon/server/call.c daemon/server/call.h \
	daemon/server/connection.c daemon/server/connection.h daemon/server/session.c \
	daemon/server/subscriptions.c daemon/server/requests/scene.c daemon/server/requests/timer.c \
	daemon/server/requests/handlers.c daemon/server/requests/handlers.h \
	daemon/server/ledger.c daemon/server/ledger.h \
	daemon/server/listener.c daemon/server/listener.h \
	daemon/server/batch.c daemon/server/batch.h \
	daemon/server/server-private.h daemon/server/server.c daemon/server/server.h
daemon_libdaemon_a_SOURCES += daemon/server/requests/pointer.c
daemon_libdaemon_a_SOURCES += \
	daemon/server/requests/cone.c \
	daemon/server/requests/cone-region.c \
	daemon/server/requests/sees.c \
	daemon/server/requests/cone-snapshot.c daemon/server/requests/cone-snapshot.h
daemon_libdaemon_a_SOURCES += daemon/server/requests/device.c daemon/server/requests/display.c
