# Two peers are C++. They have a rule of their own, so that nothing else needs that compiler.
SIGHT_CXX_PEERS = tests/bench/sight/box2d.peer.o tests/bench/sight/cgal.peer.o
BENCH_BINARIES += tests/bench/sight/sight
EXTRA_DIST += $(SIGHT_CXX_PEERS:.peer.o=.cc)
CLEANFILES += $(SIGHT_CXX_PEERS)

tests/bench/sight/%.peer.o: tests/bench/sight/%.cc tests/bench/sight/bench.h
	$(AM_V_GEN)$(MKDIR_P) $(@D) && c++ -O2 -DNDEBUG -I$(top_srcdir) -c -o $@ $<

tests_bench_sight_sight_SOURCES = \
	client/ctl/walls/wall-file.c client/ctl/walls/wall-row.c \
	tests/bench/sight/bench.h \
	tests/bench/sight/embree.c \
	tests/bench/sight/geos.c \
	tests/bench/sight/main.c \
	tests/bench/sight/map.c \
	tests/bench/sight/races.c \
	tests/bench/sight/scaling.c
tests_bench_sight_sight_LDADD = $(SIGHT_CXX_PEERS) client/lib/sight.lo $(DAEMON_LIBS) \
	-lembree3 -lgeos_c -lbox2d -lmpfr -lgmp -lstdc++
