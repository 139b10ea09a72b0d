daemon_libdaemon_a_SOURCES += \
	daemon/output/drm/card.c daemon/output/drm/card.h \
	daemon/output/drm/console.c daemon/output/drm/console.h \
	daemon/output/drm/device-events.c daemon/output/drm/device-events.h \
	daemon/output/drm/devices.c daemon/output/drm/devices.h \
	daemon/output/drm/display-loop.c daemon/output/drm/display-loop.h \
	daemon/output/drm/display-thread.c daemon/output/drm/display-thread.h \
	daemon/output/drm/drm.c daemon/output/drm/drm.h \
	daemon/output/drm/dumb.c daemon/output/drm/dumb.h \
	daemon/output/drm/leases.c daemon/output/drm/leases.h \
	daemon/output/drm/overlay.c daemon/output/drm/overlay.h \
	daemon/output/drm/plane-policy.c daemon/output/drm/plane-policy.h \
	daemon/output/drm/primary.c daemon/output/drm/primary.h \
	daemon/output/drm/spare.c daemon/output/drm/spare.h
