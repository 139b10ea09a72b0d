# Two peers are C++. They have a rule of their own, so that nothing else needs that compiler.
SIGHT_CXX_PEERS = tests/bench/sight/box2d.peer.o tests/bench/sight/cgal.peer.o
BENCH_BINARIES += tests/bench/sight/sight
EXTRA_DIST += $(SIGHT_CXX_PEERS:.peer.o=.cc)
CLEANFILES += $(SIGHT_CXX_PEERS)

tests/bench/sight/%.peer.o: tests/bench/sight/%.cc tests/bench/sight/bench.h
	$(AM_V_GEN)$(MKDIR_P) $(@D) && c++ -O2 -DNDEBUG -I$(top_srcdir) -c -o $@ $<

# The sight of release 0.2.0, from git's history, compiled as today's is.
CLEANFILES += tests/bench/sight/release.so
tests/bench/sight/release.so:
	$(AM_V_GEN)rm -rf $@.d && $(MKDIR_P) $@.d && \
	git -C $(top_srcdir) archive ab51ea7 sight client common protocol | tar -x -C $@.d && \
	$(CC) -I$@.d -D_GNU_SOURCE -std=gnu11 -ffp-contract=off -fno-tree-slp-vectorize \
		$(CODE_CFLAGS) $(CFLAGS) -shared -fPIC -Wl,-Bsymbolic -o $@ \
		$@.d/sight/*.c $@.d/sight/index/*.c $@.d/client/lib/sight.c -lm && \
	rm -rf $@.d
EXTRA_tests_bench_sight_sight_DEPENDENCIES = tests/bench/sight/release.so
BENCH_PYTHON_FILES += tests/bench/sight/python-sight.py

tests_bench_sight_sight_SOURCES = \
	client/ctl/walls/wall-file.c client/ctl/walls/wall-row.c \
	tests/bench/sight/bench.h \
	tests/bench/sight/embree.c \
	tests/bench/sight/geos.c \
	tests/bench/sight/main.c \
	tests/bench/sight/map.c \
	tests/bench/sight/races.c \
	tests/bench/sight/release.c \
	tests/bench/sight/scaling.c
tests_bench_sight_sight_LDADD = $(SIGHT_CXX_PEERS) client/lib/sight.lo $(DAEMON_LIBS) \
	-lembree3 -lgeos_c -lbox2d -lmpfr -lgmp -lstdc++
