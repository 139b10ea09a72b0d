EXTRA_DIST += tests/e2e tests/manual

AM_TESTS_ENVIRONMENT = LSAN_OPTIONS="suppressions='$(abs_top_srcdir)/tests/e2e/leak-suppressions'"; \
	export LSAN_OPTIONS;

include tests/unit/local.mk
include tests/bench/local.mk
include tests/fuzz/local.mk
include tests/vm/local.mk
include tests/cross/local.mk
