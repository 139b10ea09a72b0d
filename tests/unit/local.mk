if HAVE_CHECK
UNIT_SOURCES = tests/unit/unit.c tests/unit/unit.h

check_PROGRAMS += tests/unit/protocol
TESTS += tests/unit/protocol
tests_unit_protocol_SOURCES = tests/unit/protocol.c $(UNIT_SOURCES)
tests_unit_protocol_LDADD = protocol/libprotocol.la $(CHECK_LIBS)
endif
