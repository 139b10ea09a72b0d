daemon_libdaemon_a_SOURCES += \
	daemon/output/window/attachment.c daemon/output/window/attachment.h \
	daemon/output/window/window.c daemon/output/window/window.h
