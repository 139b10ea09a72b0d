daemon_libdaemon_a_SOURCES += daemon/rules/rules.c daemon/rules/rules.h
