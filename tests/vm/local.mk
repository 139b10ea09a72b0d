# Programs for the test guest. The harness builds them, and copies every one to /opt/test/bin.
vm_tools = tests/vm/tools/handovers tests/vm/tools/latency \
	tests/vm/tools/capture tests/vm/tools/flipper tests/vm/tools/core.so \
	tests/vm/tools/play-input tests/vm/tools/read-input tests/vm/tools/touch-delay
EXTRA_PROGRAMS += $(vm_tools)
CLEANFILES += $(vm_tools)

tests_vm_tools_capture_SOURCES = tests/vm/tools/capture.c tests/vm/tools/kms.c tests/vm/tools/kms.h
tests_vm_tools_capture_LDADD = $(DRM_LIBS)

tests_vm_tools_flipper_SOURCES = tests/vm/tools/flipper.c tests/vm/tools/kms.c
tests_vm_tools_flipper_LDADD = client/libclient.la protocol/libprotocol.la $(DRM_LIBS)

watcher_sources = tests/vm/tools/kms.c tests/vm/tools/watcher.c tests/vm/tools/watcher.h
tests_vm_tools_handovers_SOURCES = tests/vm/tools/handovers.c $(watcher_sources)
tests_vm_tools_handovers_LDADD = $(DRM_LIBS)
tests_vm_tools_latency_SOURCES = tests/vm/tools/latency.c $(watcher_sources)
tests_vm_tools_latency_LDADD = $(DRM_LIBS)

tests_vm_tools_core_so_SOURCES = tests/vm/tools/core.c
tests_vm_tools_core_so_CFLAGS = $(AM_CFLAGS) -fPIC -fvisibility=default
tests_vm_tools_core_so_LDFLAGS = -XCClinker -shared

tests_vm_tools_play_input_SOURCES = tests/vm/tools/play-input.c
tests_vm_tools_play_input_LDADD = $(EVDEV_LIBS)

tests_vm_tools_read_input_SOURCES = tests/vm/tools/read-input.c
tests_vm_tools_read_input_LDADD = $(INPUT_LIBS)

tests_vm_tools_touch_delay_SOURCES = tests/vm/tools/touch-delay.c

vm-tools: $(vm_tools)
.PHONY: vm-tools

EXTRA_DIST += $(wildcard $(srcdir)/tests/vm/*.py) tests/vm/build-guest tests/vm/guest \
	tests/vm/packages tests/vm/packages-slow tests/vm/run
EXTRA_DIST += tests/vm/build-linux-7 tests/vm/small-guest
