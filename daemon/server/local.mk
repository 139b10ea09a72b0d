daemon_libdaemon_a_SOURCES += daemon/server/call.h daemon/server/handlers.h
daemon_libdaemon_a_SOURCES += daemon/server/pointers.c
daemon_libdaemon_a_SOURCES += \
	daemon/server/sight.c \
	daemon/server/sight-region.c \
	daemon/server/sight-sees.c \
	daemon/server/sight-witness.c daemon/server/sight-witness.h
