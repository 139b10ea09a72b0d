daemon_libdaemon_a_SOURCES += \
	daemon/core/call.c daemon/core/call.h \
	daemon/core/caller.c daemon/core/caller.h \
	daemon/core/client.c daemon/core/client.h \
	daemon/core/command.c daemon/core/command.h \
	daemon/core/core.c daemon/core/core.h \
	daemon/core/events.c daemon/core/events.h \
	daemon/core/queue.c daemon/core/queue.h \
	daemon/core/rights.c daemon/core/rights.h \
	daemon/core/services.h
