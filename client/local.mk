# The part of libooze that talks to the daemon. oozectl links it statically, to start sooner.
noinst_LTLIBRARIES += client/libclient.la
client_libclient_la_SOURCES = \
	client/lib/batch.c \
	client/lib/compose.c \
	client/lib/cones.c \
	client/lib/connection.c \
	client/lib/dispatch.c \
	client/lib/exchange.c \
	client/lib/internal.h \
	client/lib/lend.c \
	client/lib/link.c \
	client/lib/message.c client/lib/message.h \
	client/lib/objects.c \
	client/lib/poller.c \
	client/lib/receive.c \
	client/lib/request.c \
	client/lib/timers.c \
	client/lib/walls.c

include_HEADERS += client/ooze.h client/ooze-sight.h

# The version is libtool's current:revision:age; docs/library.md says when each changes.
lib_LTLIBRARIES += client/libooze.la
client_libooze_la_SOURCES = client/lib/sight.c
client_libooze_la_LIBADD = client/libclient.la sight/libsight.la protocol/libprotocol.la -lm
client_libooze_la_LDFLAGS = $(AM_LDFLAGS) -version-info 0:0:0 -no-undefined \
	-Wl,--version-script=$(srcdir)/client/lib/libooze.sym
EXTRA_client_libooze_la_DEPENDENCIES = client/lib/libooze.sym

nodist_pkgconfig_DATA = client/ooze.pc
client/ooze.pc: client/ooze.pc.in Makefile
	$(AM_V_GEN)$(MKDIR_P) client && sed -e 's|@prefix[@]|$(prefix)|' -e 's|@libdir[@]|$(libdir)|' \
		-e 's|@includedir[@]|$(includedir)|' -e 's|@VERSION[@]|$(VERSION)|' $< >$@
CLEANFILES += client/ooze.pc
EXTRA_DIST += client/ooze.pc.in client/lib/libooze.sym

OOZECTL_COMMON = \
	client/ctl/arguments.c client/ctl/arguments.h \
	client/ctl/batch.c \
	client/ctl/catalogue.c client/ctl/catalogue.h \
	client/ctl/commands.h \
	client/ctl/complete.c \
	client/ctl/context.c \
	client/ctl/file.c client/ctl/file.h \
	client/ctl/help.c client/ctl/help.h \
	client/ctl/hold.c \
	client/ctl/json.c client/ctl/json.h \
	client/ctl/main.c \
	client/ctl/picture.h \
	client/ctl/print.c \
	client/ctl/relay.c \
	client/ctl/request.c \
	client/ctl/wait.c \
	client/ctl/watch.c

bin_PROGRAMS += client/oozectl
client_oozectl_SOURCES = $(OOZECTL_COMMON) client/ctl/delegate.c
client_oozectl_LDADD = client/libclient.la protocol/libprotocol.la

pkglibexec_PROGRAMS += client/oozectl-full
client_oozectl_full_SOURCES = $(OOZECTL_COMMON) \
	client/ctl/doctor.c client/ctl/doctor.h client/ctl/doctor-advice.c client/ctl/doctor-findings.c \
	client/ctl/device-watch.c \
	client/ctl/apng.c client/ctl/apng.h client/ctl/palette.c client/ctl/palette.h \
	client/ctl/animation.c client/ctl/animation.h client/ctl/backdrop.c client/ctl/record.c \
	client/ctl/demo-icons.c client/ctl/demo-scene.c client/ctl/demo.c client/ctl/demo.h \
	client/ctl/picture.c
client_oozectl_full_SOURCES += \
	client/ctl/wall-file.c client/ctl/wall-file.h \
	client/ctl/wall-load.c \
	client/ctl/wall-row.c client/ctl/wall-row.h
client_oozectl_full_LDADD = common/libdrminfo.a client/libclient.la sight/libsight.la protocol/libprotocol.la \
	$(PNG_LIBS) $(DRM_LIBS) $(EVDEV_LIBS) -lm

bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
dist_bashcompletion_DATA = client/completion/oozectl
dist_zshcompletion_DATA = client/completion/_oozectl

examplesdir = $(docdir)/examples
dist_examples_DATA = client/examples/countdown.py client/examples/frame-loop.c \
	client/examples/timer.c

# The manual's reference is written by a program that runs here, also in a cross build.
CC_FOR_BUILD ?= cc
REFERENCE_INPUTS = client/ctl/reference.c client/ctl/catalogue.c \
	$(protocol_libprotocol_la_SOURCES) $(common_libcommon_la_SOURCES)
client/write-reference: $(REFERENCE_INPUTS)
	$(AM_V_CC)$(MKDIR_P) client && \
		$(CC_FOR_BUILD) -std=gnu11 -D_GNU_SOURCE -I$(top_srcdir) -o $@ $(filter %.c,$^)

REFERENCE_PAGES = man/oozectl.1.scd man/ooze-protocol.7.scd
$(REFERENCE_PAGES): %: %.in client/write-reference
	$(AM_V_GEN)$(MKDIR_P) man && client/write-reference <$< >$@.tmp && mv $@.tmp $@

if HAVE_SCDOC
man_MANS += man/oozectl.1 man/ooze-protocol.7 man/libooze.3
endif
CLEANFILES += client/write-reference $(REFERENCE_PAGES)
EXTRA_DIST += client/ctl/reference.c man/oozectl.1.scd.in man/ooze-protocol.7.scd.in \
	man/libooze.3.scd

# Stores the library's ABI, which a test compares with. Run it after adding to the ABI.
ABI_FILE = $(srcdir)/client/lib/libooze.abi
update-abi: client/libooze.la
	abidw --no-corpus-path --no-comp-dir-path --no-show-locs --no-architecture \
		--no-elf-needed --short-locs --exported-interfaces-only --drop-private-types \
		--header-file $(srcdir)/client/ooze.h --header-file $(srcdir)/client/ooze-sight.h \
		--type-id-style hash --out-file $(ABI_FILE) client/.libs/libooze.so
.PHONY: update-abi
EXTRA_DIST += client/lib/libooze.abi

include client/examples/heist/local.mk
