daemon_libdaemon_a_SOURCES += \
	daemon/output/card.c daemon/output/card.h \
	daemon/output/commit.c daemon/output/commit.h \
	daemon/output/console.c daemon/output/console.h \
	daemon/output/devices.c daemon/output/devices.h \
	daemon/output/dumb.c daemon/output/dumb.h \
	daemon/output/fbdev.c daemon/output/fbdev.h \
	daemon/output/helper.c daemon/output/helper.h \
	daemon/output/hints.c daemon/output/hints.h \
	daemon/output/keeper.c daemon/output/keeper.h \
	daemon/output/layout.c daemon/output/layout.h \
	daemon/output/leases.c daemon/output/leases.h \
	daemon/output/output.c daemon/output/output.h \
	daemon/output/overlay.c daemon/output/overlay.h \
	daemon/output/pacer.c daemon/output/pacer.h \
	daemon/output/painter.c daemon/output/painter.h \
	daemon/output/primary.c daemon/output/primary.h \
	daemon/output/reason.h \
	daemon/output/report.c daemon/output/report.h \
	daemon/output/scanout.c daemon/output/scanout.h \
	daemon/output/settings.c daemon/output/settings.h \
	daemon/output/surface.c daemon/output/surface.h \
	daemon/output/underlay.c daemon/output/underlay.h \
	daemon/output/worker.c daemon/output/worker.h
