ACLOCAL_AMFLAGS = -I m4

# One set of include paths serves every object, so none is compiled twice.
AM_CPPFLAGS = -include config.h -I$(top_srcdir) -I$(top_srcdir)/client \
	-DSYSCONFDIR='"$(sysconfdir)"' -DLOCALSTATEDIR='"$(localstatedir)"' \
	-DPKGLIBEXECDIR='"$(pkglibexecdir)"' \
	$(patsubst -I%,-isystem %,$(DRM_CFLAGS) $(INPUT_CFLAGS) $(EVDEV_CFLAGS) $(UV_CFLAGS) \
		$(PIXMAN_CFLAGS) $(SQLITE_CFLAGS) $(PNG_CFLAGS) $(LZ4_CFLAGS) $(DECODER_CFLAGS) \
		$(PANGO_CFLAGS) $(SYSTEMD_CFLAGS) $(MQTT_CFLAGS))

# Sight's exact predicates need every product rounded as written, hence no contraction.
AM_CFLAGS = -std=gnu11 -ffp-contract=off $(WARNING_CFLAGS) $(CODE_CFLAGS)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

bin_PROGRAMS =
pkglibexec_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
noinst_LIBRARIES =
include_HEADERS =
man_MANS =
dist_doc_DATA = CHANGELOG.md LICENSE
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = build-aux/packages
TESTS =

include common/local.mk
include protocol/local.mk
include sight/local.mk
include daemon/local.mk
include client/local.mk
include systemd/local.mk
include recipes/local.mk
include man/local.mk
include tests/local.mk
include build-aux/release.mk
