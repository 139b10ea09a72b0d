noinst_LTLIBRARIES += sight/libsight.la
sight_libsight_la_SOURCES = \
	sight/agenda.h \
	sight/cone.c sight/cone.h \
	sight/deliver.c \
	sight/exact.c sight/exact.h \
	sight/geometry.h \
	sight/horizon.c sight/horizon.h \
	sight/index.c sight/index.h \
	sight/lanes.h \
	sight/probe.c sight/probe.h \
	sight/region.c sight/region.h \
	sight/run.c sight/run.h \
	sight/scan.c sight/scan.h \
	sight/search.c sight/search.h \
	sight/search-avx2.c sight/search-vector.h \
	sight/tree.c sight/tree.h \
	sight/view.c sight/view.h
sight_libsight_la_LIBADD = -lm

# Points arrive in two registers. GCC would pair them up by way of the stack, which stalls the
# processor for a third of the time that a line of sight takes.
$(patsubst %.c,%.lo,$(filter %.c,$(sight_libsight_la_SOURCES))) client/lib/sight.lo: \
	AM_CFLAGS += -fno-tree-slp-vectorize
