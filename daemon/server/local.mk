daemon_libdaemon_a_SOURCES += \
	daemon/server/audience.c daemon/server/audience.h \
	daemon/server/call.c daemon/server/call.h \
	daemon/server/connection.c daemon/server/connection.h daemon/server/session.c \
	daemon/server/events.c daemon/server/scene.c daemon/server/timers.c \
	daemon/server/handlers.c daemon/server/handlers.h \
	daemon/server/ledger.c daemon/server/ledger.h \
	daemon/server/listener.c daemon/server/listener.h \
	daemon/server/script.c daemon/server/script.h \
	daemon/server/server-private.h daemon/server/server.c daemon/server/server.h
daemon_libdaemon_a_SOURCES += daemon/server/pointers.c
daemon_libdaemon_a_SOURCES += \
	daemon/server/sight.c \
	daemon/server/sight-region.c \
	daemon/server/sight-sees.c \
	daemon/server/sight-witness.c daemon/server/sight-witness.h
