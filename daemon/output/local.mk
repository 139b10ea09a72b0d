daemon_libdaemon_a_SOURCES += \
	daemon/output/backend.h \
	daemon/output/headless.c daemon/output/headless.h \
	daemon/output/layout.c daemon/output/layout.h \
	daemon/output/output.c daemon/output/output.h \
	daemon/output/pacer.c daemon/output/pacer.h \
	daemon/output/painter.c daemon/output/painter.h \
	daemon/output/report.c daemon/output/report.h \
	daemon/output/save-under.c daemon/output/save-under.h \
	daemon/output/settings.c daemon/output/settings.h \
	daemon/output/surface.c daemon/output/surface.h

include daemon/output/drm/local.mk
include daemon/output/fbdev/local.mk
include daemon/output/window/local.mk
