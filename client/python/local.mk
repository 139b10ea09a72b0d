# pip or the Debian package installs the Python package; `make install` does not.
EXTRA_DIST += client/python/ooze client/python/ooze-walls client/python/pyproject.toml \
	man/ooze-walls.1.scd
dist_examples_DATA += client/python/payments.py

if HAVE_SCDOC
noinst_DATA = man/ooze-walls.1
endif
CLEANFILES += man/ooze-walls.1

dist-hook: dist-without-bytecode
dist-without-bytecode:
	find $(distdir)/client/python -name __pycache__ -prune -exec rm -rf {} +
.PHONY: dist-without-bytecode
