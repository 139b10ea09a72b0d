daemon_libdaemon_a_SOURCES += \
	daemon/server/connection.c daemon/server/connection.h \
	daemon/server/listener.c daemon/server/listener.h \
	daemon/server/reader.c daemon/server/reader.h \
	daemon/server/server.c daemon/server/server.h \
	daemon/server/session.c daemon/server/session.h
