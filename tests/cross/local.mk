EXTRA_DIST += $(wildcard $(srcdir)/tests/cross/*.py) tests/cross/run-suites

if HAVE_CHECK
check_PROGRAMS += tests/cross/word-size
TESTS += tests/cross/word-size
tests_cross_word_size_SOURCES = tests/cross/word-size.c $(UNIT_SOURCES)
tests_cross_word_size_LDADD = $(UV_LIBS) $(CHECK_LIBS)
endif
