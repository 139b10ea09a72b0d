noinst_LTLIBRARIES += protocol/sight/libsight.la
protocol_sight_libsight_la_SOURCES = \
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
	protocol/sight/tree.c protocol/sight/tree.h \
	protocol/sight/view.c protocol/sight/view.h
protocol_sight_libsight_la_LIBADD = -lm
