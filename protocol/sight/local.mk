noinst_LTLIBRARIES += protocol/sight/libsight.la
protocol_sight_libsight_la_SOURCES =
