# make bench [ONLY='render sight'] [MAPS='a.txt b.txt']; run.py says what a benchmark prints.
# The peers are in build-aux/packages/bench, and nothing else needs them.
BENCH_PROGRAMS =
BENCH_SCRIPTS =
EXTRA_PROGRAMS += $(BENCH_PROGRAMS)
EXTRA_DIST += tests/bench/run.py $(BENCH_SCRIPTS)
CLEANFILES += $(BENCH_PROGRAMS)

.PHONY: bench
bench: all $(BENCH_PROGRAMS)
	@/usr/bin/python3 $(srcdir)/tests/bench/run.py $(BENCH_PROGRAMS) \
		$(addprefix $(srcdir)/,$(BENCH_SCRIPTS)) --only $(ONLY) --maps $(MAPS)
