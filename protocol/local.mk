noinst_LTLIBRARIES += protocol/libprotocol.la
protocol_libprotocol_la_SOURCES = \
	protocol/buffer.c protocol/buffer.h \
	protocol/color.c protocol/color.h \
	protocol/field.h \
	protocol/limit.h \
	protocol/number.c protocol/number.h \
	protocol/option-table.c protocol/options.c protocol/options.h \
	protocol/problem.c protocol/problem.h \
	protocol/request-table.c protocol/request.c protocol/request.h \
	protocol/text.c protocol/text.h \
	protocol/value-format.c protocol/value.c protocol/value.h \
	protocol/words.c protocol/words.h

include protocol/sight/local.mk
