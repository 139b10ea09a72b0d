# make bench [ONLY='render sight'] [MAPS='a.txt b.txt']; run.py says what a benchmark prints.
# The peers are in build-aux/packages/bench, and nothing else needs them.
BENCH_BINARIES =
BENCH_PYTHON_FILES =
EXTRA_PROGRAMS += $(BENCH_BINARIES)
EXTRA_DIST += tests/bench/run.py tests/bench/measure.py tests/bench/hogs.py $(BENCH_PYTHON_FILES)
CLEANFILES += $(BENCH_BINARIES)

.PHONY: bench
bench: all
	@$(MAKE) $(AM_MAKEFLAGS) --no-print-directory -s $(BENCH_BINARIES)
	@/usr/bin/python3 $(srcdir)/tests/bench/run.py $(BENCH_BINARIES) \
		$(addprefix $(srcdir)/,$(BENCH_PYTHON_FILES)) --only $(ONLY) --maps $(MAPS)

include tests/bench/sight/local.mk

BENCH_PYTHON_FILES += tests/bench/python.py

BENCH_BINARIES += tests/bench/client
tests_bench_client_SOURCES = tests/bench/client.c
tests_bench_client_LDADD = client/libclient.la protocol/libprotocol.la
BENCH_PYTHON_FILES += tests/bench/daemon.py tests/bench/growth.py

BENCH_BINARIES += tests/bench/render
tests_bench_render_SOURCES = tests/bench/render.c \
	tests/bench/render-cairo.c tests/bench/render-cairo.h \
	tests/bench/render-scenes.c tests/bench/render-scenes.h \
	tests/unit/play.c tests/unit/play.h
tests_bench_render_LDADD = $(DAEMON_LIBS) -lcairo

# The renderer of release 0.2.0, from git's history, compiled as today's is, with today's scenes.
CLEANFILES += tests/bench/render-release.so
EXTRA_tests_bench_render_DEPENDENCIES = tests/bench/render-release.so
tests/bench/render-release.so: tests/bench/render-scenes.c tests/bench/render-scenes.h
	$(AM_V_GEN)rm -rf $@.d && $(MKDIR_P) $@.d && \
	git -C $(top_srcdir) archive ab51ea7 | tar -x -C $@.d && \
	cp $^ $@.d/tests/bench && \
	(cd $@.d && rm daemon/render/snapshot.c daemon/render/text/catalog.c \
		daemon/render/text/fonts.c daemon/render/text/pango.c && \
	$(CC) -I. -Iclient -D_GNU_SOURCE -std=gnu11 -ffp-contract=off $(PIXMAN_CFLAGS) \
		$(CODE_CFLAGS) $(CFLAGS) -shared -fPIC -Wl,-z,defs -o $(abs_builddir)/$@ \
		$$(find daemon/render daemon/scene sight protocol -name '*.c') common/*.c \
		daemon/heap.c daemon/log.c daemon/memory*.c daemon/cgroup.c tests/unit/play.c \
		tests/bench/render-scenes.c $(PIXMAN_LIBS) $(UV_LIBS) -lm -lpthread) && \
	rm -rf $@.d

BENCH_BINARIES += tests/bench/layout
tests_bench_layout_SOURCES = tests/bench/layout.c tests/unit/play.c tests/unit/play.h
tests_bench_layout_LDADD = $(DAEMON_LIBS)

BENCH_PYTHON_FILES += tests/bench/display.py tests/bench/touch.py
BENCH_PYTHON_FILES += tests/bench/credit.py tests/bench/coins.py tests/bench/draw_clients.py tests/bench/cabinet.py
BENCH_PYTHON_FILES += tests/bench/rules.py
BENCH_PYTHON_FILES += tests/bench/pictures.py
BENCH_PYTHON_FILES += tests/bench/marquee.py
if HAVE_WINDOW
BENCH_PYTHON_FILES += tests/bench/window.py
endif
if HAVE_MQTT
BENCH_PYTHON_FILES += tests/bench/mqtt.py
endif
