# libFuzzer targets. They need clang: test_fuzz.py configures a tree for them.
fuzzers = tests/fuzz/config tests/fuzz/image-file tests/fuzz/mqtt tests/fuzz/oozectl \
	tests/fuzz/reply tests/fuzz/request tests/fuzz/state tests/fuzz/window
EXTRA_PROGRAMS += $(fuzzers)
CLEANFILES += $(fuzzers)
EXTRA_DIST += tests/fuzz/seeds tests/fuzz/binary_seeds.py tests/fuzz/python_fuzzer.py \
	tests/fuzz/marquee_recipe.py tests/fuzz/python_package.py tests/fuzz/test_fuzz.py \
	tests/fuzz/unwatched

fuzz_common = tests/fuzz/fuzz.c tests/fuzz/fuzz.h
$(fuzzers): AM_LDFLAGS += -fsanitize=fuzzer

tests_fuzz_request_SOURCES = tests/fuzz/request.c tests/fuzz/lease-request.c tests/fuzz/value.c \
	$(fuzz_common) daemon/lease/request.c
tests_fuzz_request_LDADD = $(DAEMON_LIBS)

tests_fuzz_config_SOURCES = tests/fuzz/config.c $(fuzz_common)
tests_fuzz_config_LDADD = $(DAEMON_LIBS)

tests_fuzz_state_SOURCES = tests/fuzz/state.c tests/fuzz/format-1.c tests/fuzz/format-2.c \
	$(fuzz_common)
tests_fuzz_state_LDADD = $(DAEMON_LIBS)

tests_fuzz_image_file_SOURCES = tests/fuzz/image-file.c $(fuzz_common)
tests_fuzz_image_file_LDADD = common/libimage-file.a protocol/libprotocol.la $(PNG_LIBS)

tests_fuzz_window_SOURCES = tests/fuzz/window.c $(fuzz_common) client/window/arguments.c \
	client/window/backdrop.c client/window/channel.c client/window/picture.c
tests_fuzz_window_LDADD = client/libclient.la $(DAEMON_LIBS)

tests_fuzz_mqtt_SOURCES = tests/fuzz/mqtt.c $(fuzz_common) client/mqtt/log.c client/mqtt/remote.c \
	client/mqtt/settings.c client/mqtt/table.c protocol/config-reader.c
tests_fuzz_mqtt_LDADD = client/libclient.la protocol/libprotocol.la $(MQTT_LIBS) -lm

tests_fuzz_reply_SOURCES = tests/fuzz/reply.c $(fuzz_common) client/ctl/output/json.c
tests_fuzz_reply_LDADD = client/libclient.la protocol/libprotocol.la -lm

tests_fuzz_oozectl_SOURCES = tests/fuzz/oozectl.c tests/fuzz/command-line.c $(fuzz_common) \
	client/ctl/arguments.c client/ctl/catalogue.c client/ctl/commands/batch.c \
	client/ctl/commands/gauge-feed.c client/ctl/context.c client/ctl/file.c \
	client/ctl/next-step.c client/ctl/output/json.c client/ctl/output/print.c \
	client/ctl/upload.c client/ctl/wob-flags.c \
	client/ctl/request.c client/ctl/short-forms.c client/ctl/walls/wall-file.c \
	client/ctl/walls/wall-row.c client/pngview/flags.c
nodist_tests_fuzz_oozectl_SOURCES = generated/commands.c
tests_fuzz_oozectl_LDADD = common/libimage-file.a client/libclient.la protocol/libprotocol.la \
	$(PNG_LIBS) -lm
