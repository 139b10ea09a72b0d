EXTRA_DIST += tests/e2e tests/manual

include tests/unit/local.mk
include tests/bench/local.mk
include tests/fuzz/local.mk
include tests/vm/local.mk
include tests/cross/local.mk
