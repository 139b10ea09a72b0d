# libFuzzer targets. They need clang: test_fuzz.py configures a tree for them.
fuzzers = tests/fuzz/config tests/fuzz/lease-request tests/fuzz/request tests/fuzz/state-file \
	tests/fuzz/value tests/fuzz/wall-file
EXTRA_PROGRAMS += $(fuzzers)
CLEANFILES += $(fuzzers)
EXTRA_DIST += tests/fuzz/seeds tests/fuzz/test_fuzz.py

FUZZ_SOURCES = tests/fuzz/fuzz.c tests/fuzz/fuzz.h
$(fuzzers): AM_LDFLAGS += -fsanitize=fuzzer

tests_fuzz_request_SOURCES = tests/fuzz/request.c $(FUZZ_SOURCES)
tests_fuzz_request_LDADD = protocol/libprotocol.la

tests_fuzz_value_SOURCES = tests/fuzz/value.c $(FUZZ_SOURCES)
tests_fuzz_value_LDADD = protocol/libprotocol.la

tests_fuzz_config_SOURCES = tests/fuzz/config.c $(FUZZ_SOURCES)
tests_fuzz_config_LDADD = $(DAEMON_LIBS)

tests_fuzz_state_file_SOURCES = tests/fuzz/state-file.c $(FUZZ_SOURCES)
tests_fuzz_state_file_LDADD = $(DAEMON_LIBS)

tests_fuzz_lease_request_SOURCES = tests/fuzz/lease-request.c daemon/lease/request.c

tests_fuzz_wall_file_SOURCES = tests/fuzz/wall-file.c $(FUZZ_SOURCES) \
	client/ctl/walls/wall-file.c client/ctl/walls/wall-row.c
tests_fuzz_wall_file_LDADD = protocol/libprotocol.la -lm
