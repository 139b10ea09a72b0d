if HAVE_CHECK
UNIT_SOURCES = tests/unit/unit.c tests/unit/unit.h

check_PROGRAMS += tests/unit/protocol
TESTS += tests/unit/protocol
tests_unit_protocol_SOURCES = tests/unit/protocol.c $(UNIT_SOURCES)
tests_unit_protocol_LDADD = protocol/libprotocol.la $(CHECK_LIBS)

check_PROGRAMS += tests/unit/collections
TESTS += tests/unit/collections
tests_unit_collections_SOURCES = tests/unit/collections.c $(UNIT_SOURCES)
tests_unit_collections_LDADD = $(DAEMON_LIBS) $(CHECK_LIBS)

check_PROGRAMS += tests/unit/config
TESTS += tests/unit/config
tests_unit_config_SOURCES = tests/unit/config.c $(UNIT_SOURCES)
tests_unit_config_LDADD = $(DAEMON_LIBS) $(CHECK_LIBS)
tests_unit_config_DEPENDENCIES = daemon/libdaemon.a protocol/libprotocol.la sight/libsight.la

check_PROGRAMS += tests/unit/hours
TESTS += tests/unit/hours
tests_unit_hours_SOURCES = tests/unit/hours.c $(UNIT_SOURCES)
tests_unit_hours_LDADD = $(DAEMON_LIBS) $(CHECK_LIBS)
tests_unit_hours_DEPENDENCIES = daemon/libdaemon.a protocol/libprotocol.la

check_PROGRAMS += tests/unit/input
TESTS += tests/unit/input
tests_unit_input_SOURCES = tests/unit/input.c $(UNIT_SOURCES)
tests_unit_input_LDADD = $(DAEMON_LIBS) $(CHECK_LIBS)
tests_unit_input_DEPENDENCIES = daemon/libdaemon.a protocol/libprotocol.la sight/libsight.la

check_PROGRAMS += tests/unit/cards tests/unit/plane-policy tests/unit/surface
TESTS += tests/unit/cards tests/unit/plane-policy tests/unit/surface
tests_unit_cards_SOURCES = tests/unit/cards.c tests/unit/fake-card.c tests/unit/fake-card.h \
	$(UNIT_SOURCES)
tests_unit_cards_LDADD = $(DAEMON_LIBS) $(CHECK_LIBS)
check_PROGRAMS += tests/unit/display-loop
TESTS += tests/unit/display-loop
tests_unit_display_loop_SOURCES = tests/unit/display-loop.c tests/unit/fake-card.c $(UNIT_SOURCES)
tests_unit_display_loop_LDADD = $(DAEMON_LIBS) $(CHECK_LIBS)
tests_unit_plane_policy_SOURCES = tests/unit/plane-policy.c $(UNIT_SOURCES)
tests_unit_plane_policy_LDADD = $(DAEMON_LIBS) $(CHECK_LIBS)
tests_unit_surface_SOURCES = tests/unit/surface.c daemon/lease/request.c $(UNIT_SOURCES)
tests_unit_surface_LDADD = $(DAEMON_LIBS) $(CHECK_LIBS)

check_PROGRAMS += tests/unit/selftest
TESTS += tests/unit/selftest
tests_unit_selftest_SOURCES = tests/unit/selftest.c client/ctl/selftest/frames.c $(UNIT_SOURCES)
tests_unit_selftest_LDADD = protocol/libprotocol.la $(DRM_LIBS) $(CHECK_LIBS)

check_PROGRAMS += tests/unit/sight-cases tests/unit/sight-properties tests/unit/sight-slices
TESTS += tests/unit/sight-cases tests/unit/sight-properties tests/unit/sight-slices
tests_unit_sight_cases_SOURCES = tests/unit/sight-cases.c $(UNIT_SOURCES)
tests_unit_sight_cases_LDADD = client/lib/sight.lo sight/libsight.la $(CHECK_LIBS)
tests_unit_sight_properties_SOURCES = tests/unit/sight-properties.c \
	tests/unit/sight-oracle.c tests/unit/sight-oracle.h $(UNIT_SOURCES)
tests_unit_sight_properties_LDADD = client/lib/sight.lo sight/libsight.la $(CHECK_LIBS)
tests_unit_sight_slices_SOURCES = tests/unit/sight-slices.c $(UNIT_SOURCES)
tests_unit_sight_slices_LDADD = sight/libsight.la $(CHECK_LIBS)
endif

if HAVE_CHECK
check_PROGRAMS += tests/unit/library
TESTS += tests/unit/library
tests_unit_library_SOURCES = tests/unit/library.c $(UNIT_SOURCES)
tests_unit_library_LDADD = client/libclient.la protocol/libprotocol.la $(CHECK_LIBS)
endif

if HAVE_CHECK
PLAY_SOURCES = tests/unit/play.c tests/unit/play.h $(UNIT_SOURCES)
RENDER_TESTS = tests/unit/goo tests/unit/render-frames tests/unit/render-geometry
check_PROGRAMS += $(RENDER_TESTS)
TESTS += $(RENDER_TESTS)
check_PROGRAMS += tests/unit/sight-scene
TESTS += tests/unit/sight-scene
tests_unit_sight_scene_SOURCES = tests/unit/sight-scene.c $(PLAY_SOURCES)
tests_unit_sight_scene_LDADD = $(DAEMON_LIBS) $(CHECK_LIBS)
check_PROGRAMS += tests/unit/animation
TESTS += tests/unit/animation
tests_unit_animation_SOURCES = tests/unit/animation.c $(PLAY_SOURCES)
tests_unit_animation_LDADD = $(DAEMON_LIBS) $(CHECK_LIBS)
check_PROGRAMS += tests/unit/sprite-cache
TESTS += tests/unit/sprite-cache
tests_unit_sprite_cache_SOURCES = tests/unit/sprite-cache.c $(PLAY_SOURCES)
tests_unit_sprite_cache_LDADD = $(DAEMON_LIBS) $(CHECK_LIBS)
check_PROGRAMS += tests/unit/view
TESTS += tests/unit/view
tests_unit_view_SOURCES = tests/unit/view.c $(PLAY_SOURCES)
tests_unit_view_LDADD = $(DAEMON_LIBS) $(CHECK_LIBS)
tests_unit_goo_SOURCES = tests/unit/goo.c $(PLAY_SOURCES)
tests_unit_goo_LDADD = $(DAEMON_LIBS) $(CHECK_LIBS)
tests_unit_render_frames_SOURCES = tests/unit/render-frames.c tests/unit/kernels-scalar.c \
	$(PLAY_SOURCES)
tests_unit_render_frames_LDADD = $(DAEMON_LIBS) $(CHECK_LIBS)
tests_unit_render_geometry_SOURCES = tests/unit/render-geometry.c $(PLAY_SOURCES)
tests_unit_render_geometry_LDADD = $(DAEMON_LIBS) $(CHECK_LIBS)
endif

