daemon_libdaemon_a_SOURCES += \
	daemon/memory/budget.c daemon/memory/budget.h \
	daemon/memory/cgroup.c daemon/memory/cgroup.h
