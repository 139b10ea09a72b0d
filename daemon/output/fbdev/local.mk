daemon_libdaemon_a_SOURCES += daemon/output/fbdev/fbdev.c daemon/output/fbdev/fbdev.h
