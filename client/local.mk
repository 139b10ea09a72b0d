# The part of libooze that talks to the daemon. oozectl links it statically, to start sooner.
noinst_LTLIBRARIES += client/libclient.la
client_libclient_la_SOURCES = \
	client/lib/batch.c \
	client/lib/compose.c \
	client/lib/cones.c \
	client/lib/connection.c \
	client/lib/dispatch.c \
	client/lib/exchange.c \
	client/lib/fields.h \
	client/lib/internal.h \
	client/lib/lend.c client/lib/lend.h \
	client/lib/link.c \
	client/lib/message.c client/lib/message.h \
	client/lib/poller.c \
	client/lib/reader.h \
	client/lib/receive.c \
	client/lib/request.c \
	client/lib/walls.c
nodist_client_libclient_la_SOURCES = generated/calls.c

include_HEADERS += client/ooze.h client/ooze-sight.h
nodist_include_HEADERS = ooze-calls.h

# The version is libtool's current:revision:age; docs/library.md says when each changes.
lib_LTLIBRARIES += client/libooze.la
client_libooze_la_SOURCES = client/lib/sight.c
client_libooze_la_LIBADD = client/libclient.la sight/libsight.la protocol/libprotocol.la -lm
client_libooze_la_LDFLAGS = $(AM_LDFLAGS) -version-info 1:0:1 -no-undefined \
	-Wl,--version-script=generated/libooze.sym
EXTRA_client_libooze_la_DEPENDENCIES = generated/libooze.sym

nodist_pkgconfig_DATA = client/ooze.pc
client/ooze.pc: client/ooze.pc.in Makefile
	$(AM_V_GEN)$(MKDIR_P) client && sed -e 's|@prefix[@]|$(prefix)|' -e 's|@libdir[@]|$(libdir)|' \
		-e 's|@includedir[@]|$(includedir)|' -e 's|@VERSION[@]|$(VERSION)|' $< >$@
CLEANFILES += client/ooze.pc
EXTRA_DIST += client/ooze.pc.in

examplesdir = $(docdir)/examples
dist_examples_DATA = client/examples/countdown.py client/examples/frame-loop.c \
	client/examples/timer.c

if HAVE_SCDOC
man_MANS += man/libooze.3
endif

# Stores the library's ABI, which a test compares with. Run it after adding to the ABI.
ABI_FILE = $(srcdir)/client/lib/libooze.abi
update-abi: client/libooze.la
	abidw --no-corpus-path --no-comp-dir-path --no-show-locs --no-architecture \
		--no-elf-needed --short-locs --exported-interfaces-only --drop-private-types \
		--header-file $(srcdir)/client/ooze.h --header-file $(srcdir)/client/ooze-sight.h \
		--header-file ooze-calls.h --type-id-style hash --out-file $(ABI_FILE) client/.libs/libooze.so
.PHONY: update-abi
EXTRA_DIST += client/lib/libooze.abi

include client/web/local.mk
include client/ctl/local.mk
include client/pngview/local.mk
include client/python/local.mk
include client/examples/heist/local.mk
include client/window/local.mk
include client/mqtt/local.mk
