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
	protocol/ooze.toml client/ctl/commands.toml client/lib/released.sym \
	man/libooze.3.scd.in man/ooze-protocol.7.scd.in man/oozectl.1.scd.in \
	protocol/scanner/__main__.py \
	protocol/scanner/c_tables.py \
	protocol/scanner/description.py \
	protocol/scanner/help_pages.py \
	protocol/scanner/javascript.py \
	protocol/scanner/library.py \
	protocol/scanner/manual.py \
	protocol/scanner/python_calls.py
scanner_outputs = generated/calls.c generated/commands.c generated/commands.h generated/enums.h \
	generated/libooze.sym generated/limits.h generated/tables.c ooze-calls.h \
	man/libooze.3.scd man/ooze-protocol.7.scd man/oozectl.1.scd

# A call that one of these has, written by hand, is not generated.
scanner_bindings = client/ooze.h client/ooze-sight.h client/python/ooze/requests.py client/web/ooze.js

# The scanner touches only the files that change, so a stamp records that it has run.
generated/stamp: $(scanner_sources) $(scanner_bindings)
	$(AM_V_GEN)$(PYTHON) -B $(srcdir)/protocol/scanner $(srcdir) . && touch $@
$(scanner_outputs): generated/stamp ;

# Unlike BUILT_SOURCES, this also comes before a target that is asked for by name.
-include $(if $(MAKE_RESTARTS),,generated/stamp)

BUILT_SOURCES += $(scanner_outputs)
CLEANFILES += $(scanner_outputs) generated/stamp
EXTRA_DIST += protocol/README.md $(scanner_sources)
