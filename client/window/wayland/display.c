#include "client/window/wayland/display.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "client/window/wayland/layer-shell-protocol.h"
#include "client/window/wayland/output-power-protocol.h"
#include "client/window/wayland/presentation-time-protocol.h"
#include "client/window/wayland/viewporter-protocol.h"
#include "client/window/wayland/xdg-decoration-protocol.h"
#include "client/window/wayland/xdg-shell-protocol.h"

static void on_geometry(void *data, struct wl_output *proxy, int32_t x, int32_t y, int32_t width_mm,
			int32_t height_mm, int32_t subpixel, const char *make, const char *model,
			int32_t transform)
{
	struct wayland_output *output = data;

	output->transform = transform;
}

static void on_mode(void *data, struct wl_output *proxy, uint32_t flags, int32_t width,
		    int32_t height, int32_t refresh)
{
	struct wayland_output *output = data;

	if (flags & WL_OUTPUT_MODE_CURRENT) {
		output->mode_width = width;
		output->mode_height = height;
	}
}

static void on_done(void *data, struct wl_output *proxy)
{
}

static void on_scale(void *data, struct wl_output *proxy, int32_t scale)
{
	struct wayland_output *output = data;

	output->scale = scale;
}

static void on_name(void *data, struct wl_output *proxy, const char *name)
{
	struct wayland_output *output = data;

	snprintf(output->name, sizeof(output->name), "%s", name);
}

static void on_description(void *data, struct wl_output *proxy, const char *description)
{
}

static void add_output(struct wayland_display *display, uint32_t global, uint32_t version)
{
	static const struct wl_output_listener listener = {
		on_geometry, on_mode, on_done, on_scale, on_name, on_description,
	};
	struct wayland_output *output = calloc(1, sizeof(*output));

	if (!output)
		return;
	output->global = global;
	output->scale = 1;
	output->proxy = wl_registry_bind(display->registry, global, &wl_output_interface,
					 MIN(version, WL_OUTPUT_NAME_SINCE_VERSION));
	wl_output_add_listener(output->proxy, &listener, output);
	wl_list_insert(display->outputs.prev, &output->link);
}

static void remove_output(struct wayland_output *output)
{
	wl_list_remove(&output->link);
	if (wl_output_get_version(output->proxy) >= WL_OUTPUT_RELEASE_SINCE_VERSION)
		wl_output_release(output->proxy);
	else
		wl_output_destroy(output->proxy);
	free(output);
}

static void on_capabilities(void *data, struct wl_seat *seat, uint32_t capabilities)
{
	struct wayland_display *display = data;

	display->seat_capabilities = capabilities;
}

static void on_ping(void *data, struct xdg_wm_base *shell, uint32_t serial)
{
	xdg_wm_base_pong(shell, serial);
}

static void on_global(void *data, struct wl_registry *registry, uint32_t global, const char *name,
		      uint32_t version)
{
	static const struct wl_seat_listener seat_listener = {.capabilities = on_capabilities};
	static const struct xdg_wm_base_listener shell_listener = {on_ping};
	struct wayland_display *display = data;

#define BIND(member, type, needed)                                                                 \
	(!display->member && version >= (needed) && strcmp(name, type##_interface.name) == 0 &&    \
	 (display->member = wl_registry_bind(registry, global, &type##_interface, needed)))

	if (BIND(compositor, wl_compositor, WL_SURFACE_DAMAGE_BUFFER_SINCE_VERSION) ||
	    BIND(shm, wl_shm, 1) || BIND(presentation, wp_presentation, 1) ||
	    BIND(viewporter, wp_viewporter, 1) || BIND(layer_shell, zwlr_layer_shell_v1, 2) ||
	    BIND(power, zwlr_output_power_manager_v1, 1) ||
	    BIND(decorations, zxdg_decoration_manager_v1, 1))
		return;
	if (BIND(seat, wl_seat, 1))
		wl_seat_add_listener(display->seat, &seat_listener, display);
	if (BIND(xdg_shell, xdg_wm_base, 1))
		xdg_wm_base_add_listener(display->xdg_shell, &shell_listener, display);
	if (strcmp(name, wl_output_interface.name) == 0)
		add_output(display, global, version);
#undef BIND
}

static void on_global_remove(void *data, struct wl_registry *registry, uint32_t global)
{
	struct wayland_display *display = data;
	struct wayland_output *output;

	wl_list_for_each(output, &display->outputs, link) {
		if (output->global == global) {
			remove_output(output);
			return;
		}
	}
}

int wayland_display_init(struct wayland_display *display, struct problem *problem)
{
	static const struct wl_registry_listener listener = {on_global, on_global_remove};

	wl_list_init(&display->outputs);
	display->connection = wl_display_connect(NULL);
	if (!display->connection)
		return problem_set(problem, -ENOENT, "cannot reach the compositor at %s: %s",
				   getenv("WAYLAND_DISPLAY"), strerror(errno));
	display->registry = wl_display_get_registry(display->connection);
	wl_registry_add_listener(display->registry, &listener, display);

	/* The first brings the globals, and the second what they say of themselves. */
	for (int i = 0; i < 2; i++)
		if (wl_display_roundtrip(display->connection) < 0)
			return problem_set(problem, -EIO, "the compositor hung up");
	if (!display->compositor || !display->shm)
		return problem_set(problem, -ENOTSUP,
				   "the compositor lacks wl_shm, or version 4 of wl_compositor");
	return 0;
}

void wayland_display_finish(struct wayland_display *display)
{
	void *globals[] = {display->registry,    display->compositor, display->shm,
			   display->seat,        display->viewporter, display->layer_shell,
			   display->decorations, display->xdg_shell,  display->presentation,
			   display->power};
	struct wayland_output *output;
	struct wayland_output *next;

	if (!display->connection)
		return;
	wl_list_for_each_safe(output, next, &display->outputs, link) {
		remove_output(output);
	}
	for (size_t i = 0; i < sizeof(globals) / sizeof(void *); i++)
		if (globals[i])
			wl_proxy_destroy(globals[i]);
	wl_display_disconnect(display->connection);
}

struct wl_buffer *wayland_display_share(struct wayland_display *display,
					const struct shm_buffer *memory, int fd, uint32_t format)
{
	struct wl_shm_pool *pool = wl_shm_create_pool(display->shm, fd, (int32_t)memory->size);
	struct wl_buffer *buffer = wl_shm_pool_create_buffer(pool, 0, memory->width, memory->height,
							     memory->width * 4, format);

	wl_shm_pool_destroy(pool);
	close(fd);
	return buffer;
}

int wayland_display_dispatch(struct wayland_display *display, struct session *session,
			     struct problem *problem)
{
	struct wl_display *connection = display->connection;

	if (session->waits[0].revents && wl_display_prepare_read(connection) == 0)
		wl_display_read_events(connection);
	wl_display_dispatch_pending(connection);

	int error = wl_display_get_error(connection);
	session->ended |= error != 0;
	if (error && error != EPIPE && error != ECONNRESET)
		return problem_set(problem, -EIO, "the compositor refused the window: %s",
				   strerror(error));
	return 0;
}

void wayland_display_flush(struct wayland_display *display, struct session *session)
{
	bool full = wl_display_flush(display->connection) < 0 && errno == EAGAIN;

	session->waits[0] = (struct pollfd){wl_display_get_fd(display->connection),
					    full ? POLLIN | POLLOUT : POLLIN, 0};
}
