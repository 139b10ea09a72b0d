noinst_LTLIBRARIES += protocol/sight/libsight.la
protocol_sight_libsight_la_SOURCES = \
	protocol/sight/agenda.h \
	protocol/sight/cone.c protocol/sight/cone.h \
	protocol/sight/deliver.c \
	protocol/sight/exact.c protocol/sight/exact.h \
	protocol/sight/geometry.h \
	protocol/sight/horizon.c protocol/sight/horizon.h \
	protocol/sight/index.c protocol/sight/index.h \
	protocol/sight/lanes.h \
	protocol/sight/probe.c protocol/sight/probe.h \
	protocol/sight/region.c protocol/sight/region.h \
	protocol/sight/run.c protocol/sight/run.h \
	protocol/sight/scan.c protocol/sight/scan.h \
	protocol/sight/search.c protocol/sight/search.h \
	protocol/sight/search-avx2.c protocol/sight/search-vector.h \
	protocol/sight/tree.c protocol/sight/tree.h \
	protocol/sight/view.c protocol/sight/view.h
protocol_sight_libsight_la_LIBADD = -lm

# Points arrive in two registers. GCC would pair them up by way of the stack, which stalls the
# processor for a third of the time that a line of sight takes.
$(patsubst %.c,%.lo,$(filter %.c,$(protocol_sight_libsight_la_SOURCES))) client/lib/sight.lo: \
	AM_CFLAGS += -fno-tree-slp-vectorize
