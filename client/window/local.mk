AM_CPPFLAGS += $(WINDOW_CFLAGS)

# wayland-scanner writes a header and the message tables for each protocol.
wayland_dir = client/window/wayland
wayland_protocols = layer-shell output-power presentation-time viewporter xdg-decoration xdg-shell
wayland_headers = $(wayland_protocols:%=$(wayland_dir)/%-protocol.h)
wayland_own_xml = $(wayland_dir)/layer-shell.xml $(wayland_dir)/output-power.xml
wayland_xml = $(wayland_own_xml:%=$(srcdir)/%) \
	$(WAYLAND_PROTOCOLS)/stable/presentation-time/presentation-time.xml \
	$(WAYLAND_PROTOCOLS)/stable/viewporter/viewporter.xml \
	$(WAYLAND_PROTOCOLS)/stable/xdg-shell/xdg-shell.xml \
	$(WAYLAND_PROTOCOLS)/unstable/xdg-decoration/xdg-decoration-unstable-v1.xml
wayland_scan = $(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(WAYLAND_SCANNER) $1 $(filter %/$*.xml %/$*-unstable-v1.xml,$(wayland_xml)) $@

client/window/wayland/%-protocol.h: $(wayland_own_xml)
	$(call wayland_scan,client-header)
client/window/wayland/%-protocol.c: $(wayland_own_xml)
	$(call wayland_scan,private-code)

client_window_ooze_window_SOURCES = \
	client/window/arguments.c client/window/arguments.h \
	client/window/backdrop.c client/window/backdrop.h \
	client/window/channel.c client/window/channel.h \
	client/window/children.c client/window/children.h \
	client/window/config-watch.c client/window/config-watch.h \
	client/window/main.c \
	client/window/picture.c client/window/picture.h \
	client/window/session.h \
	client/window/shm-buffer.c client/window/shm-buffer.h \
	client/window/wake.h \
	client/window/watchdog.c client/window/watchdog.h \
	client/window/wayland/display.c client/window/wayland/display.h \
	client/window/wayland/input.c client/window/wayland/input.h \
	client/window/wayland/layer.c client/window/wayland/layer.h \
	client/window/wayland/overlay.c \
	client/window/wayland/preview.c \
	client/window/wayland/surface.c client/window/wayland/surface.h \
	client/window/x11/connection.c client/window/x11/connection.h \
	client/window/x11/cursor.c client/window/x11/cursor.h \
	client/window/x11/input.c client/window/x11/input.h \
	client/window/x11/monitor.c client/window/x11/monitor.h \
	client/window/x11/overlay.c \
	client/window/x11/preview.c \
	client/window/x11/screen-saver.c client/window/x11/screen-saver.h \
	client/window/x11/shape.c client/window/x11/shape.h \
	client/window/x11/surface.c client/window/x11/surface.h \
	protocol/window.h
nodist_client_window_ooze_window_SOURCES = \
	client/window/wayland/layer-shell-protocol.c \
	client/window/wayland/output-power-protocol.c \
	client/window/wayland/presentation-time-protocol.c \
	client/window/wayland/viewporter-protocol.c \
	client/window/wayland/xdg-decoration-protocol.c \
	client/window/wayland/xdg-shell-protocol.c
client_window_ooze_window_LDADD = common/libimage-file.a client/libclient.la \
	protocol/libprotocol.la $(WINDOW_LIBS) $(PIXMAN_LIBS) -lm

userunitdir = $(prefix)/lib/systemd/user
autostartdir = $(sysconfdir)/xdg/autostart
window_starters = systemd/ooze-window.service systemd/ooze-window.desktop
$(window_starters): %: %.in Makefile
	$(fill_in_folders)

if HAVE_WINDOW
bin_PROGRAMS += client/window/ooze-window
userunit_DATA = systemd/ooze-window.service
autostart_DATA = systemd/ooze-window.desktop
$(client_window_ooze_window_OBJECTS): $(wayland_headers)
BUILT_SOURCES += $(wayland_headers)
if HAVE_SCDOC
man_MANS += man/ooze-window.1
endif
endif

CLEANFILES += $(wayland_headers) $(nodist_client_window_ooze_window_SOURCES) $(window_starters)
EXTRA_DIST += $(wayland_own_xml) man/ooze-window.1.scd \
	systemd/ooze-window.service.in systemd/ooze-window.desktop.in tests/window
