daemon_libdaemon_a_SOURCES += \
	daemon/input/access.c daemon/input/access.h \
	daemon/input/actions.c daemon/input/actions.h \
	daemon/input/worker-jobs.c daemon/input/worker-jobs.h \
	daemon/input/device.h \
	daemon/input/forward.c daemon/input/forward.h \
	daemon/input/hotplug.c daemon/input/hotplug.h \
	daemon/input/identity.c daemon/input/identity.h \
	daemon/input/input.c daemon/input/input.h \
	daemon/input/lifecycle.c daemon/input/lifecycle.h \
	daemon/input/listener.h \
	daemon/input/mirror.c daemon/input/mirror.h \
	daemon/input/node.c daemon/input/node.h \
	daemon/input/pointing.c daemon/input/pointing.h \
	daemon/input/policy.c daemon/input/policy.h \
	daemon/input/raw.c daemon/input/raw.h \
	daemon/input/watch.c daemon/input/watch.h
