# pip or the Debian package installs the Python package; `make install` does not.
EXTRA_DIST += client/python/ooze client/python/ooze-walls client/python/pyproject.toml \
	man/ooze-walls.1.scd
dist_examples_DATA += client/python/payments.py

if HAVE_SCDOC
noinst_DATA = man/ooze-walls.1
endif
CLEANFILES += man/ooze-walls.1

# calls.py is in the source, so that pip needs no compiler. A test compares it with the table.
noinst_PROGRAMS += client/python/write-calls
client_python_write_calls_SOURCES = client/python/write-calls.c
client_python_write_calls_LDADD = protocol/libprotocol.la

update-python: client/python/write-calls
	client/python/write-calls >$(srcdir)/client/python/ooze/calls.py
.PHONY: update-python

dist-hook: dist-without-bytecode
dist-without-bytecode:
	find $(distdir)/client/python -name __pycache__ -prune -exec rm -rf {} +
.PHONY: dist-without-bytecode
