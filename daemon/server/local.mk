daemon_libdaemon_a_SOURCES += daemon/server/call.h daemon/server/handlers.h
daemon_libdaemon_a_SOURCES += daemon/server/pointers.c
