# Everything but main() is in one archive, which the tests and benchmarks link too.
noinst_LIBRARIES += daemon/libdaemon.a
daemon_libdaemon_a_SOURCES = \
	daemon/arguments.c daemon/arguments.h \
	daemon/date-watch.c daemon/date-watch.h \
	daemon/handle.h \
	daemon/log.c daemon/log.h \
	daemon/memory.c daemon/memory.h \
	daemon/reload.c daemon/reload.h \
	daemon/screen.h \
	daemon/screen-loop.c daemon/screen-loop.h \
	daemon/screens.c daemon/screens.h \
	daemon/sections.c daemon/sections.h \
	daemon/frame-loop.c daemon/frame-loop.h \
	daemon/systemd.c daemon/systemd.h

DAEMON_LIBS = daemon/libdaemon.a common/libdrminfo.a common/libimage-file.a \
	sight/libsight.la protocol/libprotocol.la \
	$(DRM_LIBS) $(INPUT_LIBS) $(EVDEV_LIBS) $(UV_LIBS) $(PIXMAN_LIBS) $(SQLITE_LIBS) \
	$(LZ4_LIBS) $(SYSTEMD_LIBS) -lm -lpthread

bin_PROGRAMS += daemon/oozed
daemon_oozed_SOURCES = daemon/main.c
daemon_oozed_LDADD = $(DAEMON_LIBS)

include daemon/config/local.mk
include daemon/core/local.mk
include daemon/credit/local.mk
include daemon/input/local.mk
include daemon/lease/local.mk
include daemon/memory/local.mk
include daemon/output/local.mk
include daemon/render/local.mk
include daemon/requests/local.mk
include daemon/rules/local.mk
include daemon/scene/local.mk
include daemon/server/local.mk
include daemon/store/local.mk
include daemon/view/local.mk
