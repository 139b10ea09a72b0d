noinst_LTLIBRARIES += sight/libsight.la
sight_libsight_la_SOURCES = \
	sight/agenda.h \
	sight/cone.c sight/cone.h \
	sight/deliver.c \
	sight/exact.c sight/exact.h \
	sight/geometry.h \
	sight/horizon.c sight/horizon.h \
	sight/index/index.c sight/index/index.h \
	sight/index/lanes.h \
	sight/probe.c sight/probe.h \
	sight/region.c sight/region.h \
	sight/index/run.c sight/index/run.h \
	sight/scan.c sight/scan.h \
	sight/index/search.c sight/index/search.h \
	sight/index/search-avx2.c sight/index/search-vector.h \
	sight/slice.h \
	sight/index/tree.c sight/index/tree.h \
	sight/index/view.c sight/index/view.h
sight_libsight_la_LIBADD = -lm

# Points arrive in two registers. GCC would pair them up by way of the stack, which stalls the
# processor for a third of the time that a line of sight takes.
$(patsubst %.c,%.lo,$(filter %.c,$(sight_libsight_la_SOURCES))) client/lib/sight.lo: \
	AM_CFLAGS += -fno-tree-slp-vectorize
