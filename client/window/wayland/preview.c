/*
 * A compositor may leave a window's frame to the window, as GNOME and weston do. There, dragging
 * an edge resizes the preview, and the right button opens the compositor's menu for it.
 */
#include <linux/input-event-codes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "client/window/wayland/input.h"
#include "client/window/wayland/surface.h"
#include "client/window/wayland/xdg-decoration-protocol.h"
#include "client/window/wayland/xdg-shell-protocol.h"

#define EDGE 12

struct preview {
	struct session session;
	struct wayland_display display;
	struct wayland_surface surface;
	struct xdg_surface *window;
	struct xdg_toplevel *toplevel;
	struct zxdg_toplevel_decoration_v1 *decoration;
	bool configured;
	bool framed; /* by the compositor */
	int width;   /* in the compositor's units */
	int height;
	int scale;
	bool zoomed; /* the screen is larger than the desktop, so it and the window keep their sizes
		      */
	uint32_t output_global; /* of the output that it entered last */
	struct wayland_input input;
};

static uint32_t edges_at_pointer(const struct preview *preview)
{
	uint32_t edges = 0;

	if (preview->input.x < EDGE)
		edges |= XDG_TOPLEVEL_RESIZE_EDGE_LEFT;
	else if (preview->input.x >= preview->width - EDGE)
		edges |= XDG_TOPLEVEL_RESIZE_EDGE_RIGHT;
	if (preview->input.y < EDGE)
		edges |= XDG_TOPLEVEL_RESIZE_EDGE_TOP;
	else if (preview->input.y >= preview->height - EDGE)
		edges |= XDG_TOPLEVEL_RESIZE_EDGE_BOTTOM;
	return edges;
}

static void on_press(struct wayland_input *input, uint32_t serial, uint32_t button)
{
	struct preview *preview = wl_container_of(input, preview, input);
	struct wl_seat *seat = preview->display.seat;

	if (preview->framed)
		return;
	if (button == BTN_RIGHT)
		xdg_toplevel_show_window_menu(preview->toplevel, seat, serial, (int32_t)input->x,
					      (int32_t)input->y);
	else if (edges_at_pointer(preview))
		xdg_toplevel_resize(preview->toplevel, seat, serial, edges_at_pointer(preview));
}

static void on_output_entered(void *data, struct wl_surface *surface, struct wl_output *proxy)
{
	struct preview *preview = data;
	const struct wayland_output *output = proxy ? wl_output_get_user_data(proxy) : NULL;

	if (output)
		preview->output_global = output->global;
}

static void on_output_left(void *data, struct wl_surface *surface, struct wl_output *proxy)
{
}

static void follow_scale(struct preview *preview)
{
	const struct wayland_output *output;
	int scale = preview->scale;

	wl_list_for_each(output, &preview->display.outputs, link) {
		if (output->global == preview->output_global)
			scale = MAX(output->scale, 1);
	}
	while (scale > 1 && !window_size_is_valid(preview->width * scale, preview->height * scale))
		scale--;
	if (scale != preview->scale)
		wl_surface_set_buffer_scale(preview->surface.proxy, scale);
	preview->scale = scale;
}

static void on_toplevel_configure(void *data, struct xdg_toplevel *toplevel, int32_t width,
				  int32_t height, struct wl_array *states)
{
	struct preview *preview = data;

	if (window_size_is_valid(width, height) && !preview->zoomed) {
		preview->width = width;
		preview->height = height;
	}
}

static void on_close(void *data, struct xdg_toplevel *toplevel)
{
	struct preview *preview = data;

	preview->session.ended = true;
}

static void on_configure(void *data, struct xdg_surface *window, uint32_t serial)
{
	struct preview *preview = data;

	xdg_surface_ack_configure(window, serial);
	preview->configured = true;
	preview->surface.commit_wanted = true;
}

static void on_decoration(void *data, struct zxdg_toplevel_decoration_v1 *decoration, uint32_t mode)
{
	struct preview *preview = data;

	preview->framed = mode == ZXDG_TOPLEVEL_DECORATION_V1_MODE_SERVER_SIDE;
}

static int update(struct session *session, int64_t *wake_ns, struct problem *problem)
{
	struct preview *preview = (struct preview *)session;
	int error = wayland_display_dispatch(&preview->display, session, problem);

	if (session->ended)
		return error;
	wayland_input_follow_seat(&preview->input, &preview->display);
	if (!preview->zoomed)
		follow_scale(preview);
	preview->input.scale_x = preview->input.scale_y = preview->scale;
	if (preview->configured) {
		const struct arguments *arguments = preview->session.arguments;
		int width = preview->width * preview->scale;
		int height = preview->height * preview->scale;
		struct window_state state = {
			.width = preview->zoomed ? arguments->width : width,
			.height = preview->zoomed ? arguments->height : height,
			.has_pointer = !arguments->no_pointer,
		};

		if (preview->surface.drawn)
			channel_set_state(preview->session.channel, &state);
		error = wayland_surface_present(&preview->surface, width, height, problem);
	}
	wayland_display_flush(&preview->display, session);
	return error;
}

static void finish(struct session *session)
{
	struct preview *preview = (struct preview *)session;

	wayland_input_follow_seat(&preview->input, NULL);
	if (preview->decoration)
		zxdg_toplevel_decoration_v1_destroy(preview->decoration);
	if (preview->toplevel) {
		xdg_toplevel_destroy(preview->toplevel);
		xdg_surface_destroy(preview->window);
	}
	wayland_surface_finish(&preview->surface);
	wayland_display_finish(&preview->display);
}

/* The first output stands for the desktop. A window of a fixed size is not tiled. */
static void fit_desktop(struct preview *preview)
{
	const struct wayland_output *output;

	if (wl_list_empty(&preview->display.outputs))
		return;
	output = wl_container_of(preview->display.outputs.next, output, link);

	bool sideways = output->transform % 2;
	preview->zoomed =
		picture_fit_desktop(preview->session.picture, &preview->width, &preview->height,
				    sideways ? output->mode_height : output->mode_width,
				    sideways ? output->mode_width : output->mode_height);
	if (!preview->zoomed)
		return;
	preview->scale = MAX(output->scale, 1);
	preview->width = howmany(preview->width, preview->scale);
	preview->height = howmany(preview->height, preview->scale);
	wl_surface_set_buffer_scale(preview->surface.proxy, preview->scale);
	xdg_toplevel_set_min_size(preview->toplevel, preview->width, preview->height);
	xdg_toplevel_set_max_size(preview->toplevel, preview->width, preview->height);
}

static void open_window(struct preview *preview)
{
	static const struct wl_surface_listener surface_listener = {.enter = on_output_entered,
								    .leave = on_output_left};
	static const struct xdg_surface_listener window_listener = {on_configure};
	static const struct xdg_toplevel_listener toplevel_listener = {
		.configure = on_toplevel_configure, .close = on_close};
	static const struct zxdg_toplevel_decoration_v1_listener frame_listener = {on_decoration};
	struct wayland_display *display = &preview->display;

	wayland_surface_init(&preview->surface, display, &preview->session);
	wl_surface_add_listener(preview->surface.proxy, &surface_listener, preview);
	preview->window = xdg_wm_base_get_xdg_surface(display->xdg_shell, preview->surface.proxy);
	xdg_surface_add_listener(preview->window, &window_listener, preview);
	preview->toplevel = xdg_surface_get_toplevel(preview->window);
	xdg_toplevel_add_listener(preview->toplevel, &toplevel_listener, preview);
	xdg_toplevel_set_title(preview->toplevel, "ooze preview");
	xdg_toplevel_set_app_id(preview->toplevel, "ooze-window");
	fit_desktop(preview);
	if (display->decorations) {
		preview->decoration = zxdg_decoration_manager_v1_get_toplevel_decoration(
			display->decorations, preview->toplevel);
		zxdg_toplevel_decoration_v1_add_listener(preview->decoration, &frame_listener,
							 preview);
		zxdg_toplevel_decoration_v1_set_mode(preview->decoration,
						     ZXDG_TOPLEVEL_DECORATION_V1_MODE_SERVER_SIDE);
	}
	wl_surface_commit(preview->surface.proxy);
}

static int init(struct session *session, struct problem *problem)
{
	struct preview *preview = (struct preview *)session;

	preview->width = session->arguments->width;
	preview->height = session->arguments->height;
	preview->scale = 1;
	preview->input = (struct wayland_input){.channel = session->channel,
						.moves_goo = !session->arguments->no_pointer,
						.on_press = on_press};

	int error = wayland_display_init(&preview->display, problem);
	if (error)
		return error;
	if (!preview->display.xdg_shell)
		return problem_set(problem, -ENOTSUP, "this compositor has no xdg-shell");
	open_window(preview);
	return 0;
}

const struct session_type wayland_preview = {sizeof(struct preview), init, update, finish};
