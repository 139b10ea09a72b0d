daemon_libdaemon_a_SOURCES += \
	daemon/credit/credit.c daemon/credit/credit.h \
	daemon/credit/durable.c daemon/credit/durable.h
