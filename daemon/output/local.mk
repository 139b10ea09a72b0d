daemon_libdaemon_a_SOURCES += \
	daemon/output/layout.c daemon/output/layout.h \
	daemon/output/output.h \
	daemon/output/reason.h \
	daemon/output/report.c daemon/output/report.h \
	daemon/output/settings.c daemon/output/settings.h
