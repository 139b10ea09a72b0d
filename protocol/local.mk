noinst_LTLIBRARIES += protocol/libprotocol.la
protocol_libprotocol_la_SOURCES = \
	protocol/color.c protocol/color.h \
	protocol/duration.c protocol/duration.h \
	protocol/error-code.c protocol/error-code.h \
	protocol/field.h \
	protocol/limit.h \
	protocol/option-table.c protocol/options.c protocol/options.h \
	protocol/request-table.c protocol/request.c protocol/request.h \
	protocol/value-format.c protocol/value.c protocol/value.h \
	protocol/words.c protocol/words.h
protocol_libprotocol_la_LIBADD = common/libcommon.la
