daemon_libdaemon_a_SOURCES += \
	daemon/input/nodes/access.c daemon/input/nodes/access.h \
	daemon/input/actions.c daemon/input/actions.h \
	daemon/input/nodes/worker-jobs.c daemon/input/nodes/worker-jobs.h \
	daemon/input/buttons.c daemon/input/buttons.h \
	daemon/input/contact.c daemon/input/contact.h \
	daemon/input/keeping.c daemon/input/keeping.h \
	daemon/input/nodes/grab.c daemon/input/nodes/grab.h \
	daemon/input/nodes/watchdog.c daemon/input/nodes/watchdog.h \
	daemon/input/changes.h daemon/input/device.h \
	daemon/input/forward.c daemon/input/forward.h \
	daemon/input/nodes/hotplug.c daemon/input/nodes/hotplug.h \
	daemon/input/nodes/identity.c daemon/input/nodes/identity.h \
	daemon/input/input.c daemon/input/input.h \
	daemon/input/lifecycle.c daemon/input/lifecycle.h \
	daemon/input/listener.h \
	daemon/input/mirror.c daemon/input/mirror.h \
	daemon/input/nodes/node.c daemon/input/nodes/node.h \
	daemon/input/pointing.c daemon/input/pointing.h \
	daemon/input/policy.c daemon/input/policy.h \
	daemon/input/window-input.c daemon/input/window-input.h \
	daemon/input/raw.c daemon/input/raw.h \
	daemon/input/nodes/watch.c daemon/input/nodes/watch.h
