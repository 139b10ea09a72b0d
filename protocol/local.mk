noinst_LTLIBRARIES += protocol/libprotocol.la
protocol_libprotocol_la_SOURCES = \
	protocol/color.c protocol/color.h \
	protocol/duration.c protocol/duration.h \
	protocol/error-code.c protocol/error-code.h \
	protocol/event.h \
	protocol/field.h \
	protocol/limit.h \
	protocol/option-set.h \
	protocol/options.c protocol/options.h \
	protocol/request.c protocol/request.h \
	protocol/value-format.c protocol/value.c protocol/value.h \
	protocol/words.c protocol/words.h
nodist_protocol_libprotocol_la_SOURCES = generated/tables.c
protocol_libprotocol_la_LIBADD = common/libcommon.la

scanner_sources = \
	protocol/ooze.toml \
	protocol/scanner/__main__.py \
	protocol/scanner/c_tables.py \
	protocol/scanner/description.py
scanner_outputs = generated/enums.h generated/limits.h generated/tables.c

# The scanner touches only the files that change, so a stamp records that it has run.
generated/stamp: $(scanner_sources)
	$(AM_V_GEN)$(PYTHON) -B $(srcdir)/protocol/scanner $(srcdir) . && touch $@
$(scanner_outputs): generated/stamp ;

# Unlike BUILT_SOURCES, this also comes before a target that is asked for by name.
-include generated/stamp

BUILT_SOURCES += $(scanner_outputs)
CLEANFILES += $(scanner_outputs) generated/stamp
EXTRA_DIST += $(scanner_sources)
