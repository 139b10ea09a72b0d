/*
 * The window exists only while something is shown. No window manager handles it, so it cannot get
 * the focus, and its input shape is empty, so clicks fall through to input.h's window or the
 * program. X has no "always on top": both are raised again whenever another window may have come
 * above it.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xcb/randr.h>
#include <xcb/shape.h>
#include <xcb/xfixes.h>

#include "client/window/wake.h"
#include "client/window/x11/cursor.h"
#include "client/window/x11/input.h"
#include "client/window/x11/monitor.h"
#include "client/window/x11/surface.h"
#include "common/array.h"

struct overlay {
	struct session session;
	struct x11_connection connection;
	struct x11_monitor monitor;
	struct x11_cursor cursor;
	struct x11_surface surface;
	struct x11_input input;
	xcb_atom_t compositor; /* the selection that a compositing manager owns */
	enum x11_look look;
	bool has_pointer;
	bool session_changed;
	bool covered;
	int64_t next_raise_ns;
};

static void take(struct session *session, const xcb_generic_event_t *event)
{
	struct overlay *overlay = (struct overlay *)session;
	xcb_connection_t *xcb = overlay->connection.xcb;
	const xcb_map_notify_event_t *map = (const void *)event;
	int type = x11_event_type(event);

	if (type == XCB_EXPOSE)
		x11_surface_expose(&overlay->surface, (const void *)event);
	else if (type == XCB_MAP_NOTIFY || type == XCB_CONFIGURE_NOTIFY ||
		 type == XCB_CIRCULATE_NOTIFY) /* each has its window in the same place */
		overlay->covered |= map->window != overlay->surface.window &&
				    map->window != overlay->input.window;
	else if (type == xcb_get_extension_data(xcb, &xcb_xfixes_id)->first_event +
				 XCB_XFIXES_SELECTION_NOTIFY ||
		 x11_monitor_is_affected(&overlay->monitor, event))
		overlay->session_changed = true;
	else if (!x11_input_take(&overlay->input, &overlay->connection, event))
		x11_cursor_take(&overlay->cursor, &overlay->connection, event);
}

static enum x11_look choose_look(const struct overlay *overlay)
{
	xcb_connection_t *xcb = overlay->connection.xcb;
	xcb_get_selection_owner_reply_t *reply = xcb_get_selection_owner_reply(
		xcb, xcb_get_selection_owner(xcb, overlay->compositor), NULL);
	bool composited = reply && reply->owner && x11_find_visual(&overlay->connection, 32);

	free(reply);
	return composited ? X11_TRANSLUCENT : X11_SHAPED;
}

/* With no compositing manager, Xorg flips pages only for a window that alone covers the root. */
static bool blocks_flips(const struct overlay *overlay)
{
	xcb_connection_t *xcb = overlay->connection.xcb;
	xcb_get_geometry_reply_t *root = xcb_get_geometry_reply(
		xcb, xcb_get_geometry(xcb, overlay->connection.screen->root), NULL);
	bool blocks = root && overlay->look == X11_SHAPED &&
		      root->width == overlay->monitor.place.width &&
		      root->height == overlay->monitor.place.height;

	free(root);
	return blocks;
}

static void follow_session(struct overlay *overlay)
{
	xcb_rectangle_t before = overlay->monitor.place;

	x11_monitor_refresh(&overlay->monitor);
	overlay->look = choose_look(overlay);
	if (overlay->look != overlay->surface.look ||
	    memcmp(&before, &overlay->monitor.place, sizeof(before)) != 0) {
		x11_surface_finish(&overlay->surface);
		x11_input_update(&overlay->input, &overlay->connection, NULL);
	}

	struct window_state state = overlay->monitor.state;
	state.has_pointer = overlay->has_pointer;
	if (state.visibility == WINDOW_VISIBLE && blocks_flips(overlay))
		state.visibility = WINDOW_BLOCKS_FLIPS;
	channel_set_state(overlay->session.channel, &state);
	overlay->session_changed = false;
}

static void map(struct overlay *overlay)
{
	const struct x11_connection *connection = &overlay->connection;

	x11_surface_init(&overlay->surface, connection, &overlay->session, overlay->look,
			 overlay->monitor.place, 0);
	xcb_window_t window = overlay->surface.window;
	xcb_shape_rectangles(connection->xcb, XCB_SHAPE_SO_SET, XCB_SHAPE_SK_INPUT,
			     XCB_CLIP_ORDERING_UNSORTED, window, 0, 0, 0, NULL);
	x11_name_window(connection, window, "ooze");

	/* Compositing managers give a window of this type no shadow, and leave it translucent. */
	xcb_atom_t type = x11_atom(connection, "_NET_WM_WINDOW_TYPE_DND");
	xcb_change_property(connection->xcb, XCB_PROP_MODE_REPLACE, window,
			    x11_atom(connection, "_NET_WM_WINDOW_TYPE"), XCB_ATOM_ATOM, 32, 1,
			    &type);
	xcb_map_window(connection->xcb, window);
}

static void stay_on_top(struct overlay *overlay, int64_t *wake_ns)
{
	static const uint32_t above = XCB_STACK_MODE_ABOVE;
	const xcb_window_t windows[] = {overlay->input.window, overlay->surface.window};

	if (!overlay->covered || !may_raise(&overlay->next_raise_ns, wake_ns))
		return;
	for (size_t i = 0; i < ARRAY_LENGTH(windows); i++)
		if (windows[i])
			xcb_configure_window(overlay->connection.xcb, windows[i],
					     XCB_CONFIG_WINDOW_STACK_MODE, &above);
	overlay->covered = false;
}

static int draw(struct session *session, int64_t *wake_ns, struct problem *problem)
{
	struct overlay *overlay = (struct overlay *)session;
	const struct window_state *state = &overlay->monitor.state;

	if (overlay->session_changed)
		follow_session(overlay);
	if (overlay->cursor.injected)
		channel_report_activity(session->channel);
	overlay->cursor.injected = false;
	if (overlay->has_pointer && (overlay->cursor.stirred ||
				     (overlay->cursor.followed && session->channel->frame_waiting)))
		x11_cursor_report(&overlay->cursor, &overlay->connection, session->channel,
				  overlay->monitor.place);
	x11_input_update(&overlay->input, &overlay->connection,
			 state->visibility == WINDOW_VISIBLE ? &overlay->monitor.place : NULL);
	stay_on_top(overlay, wake_ns);

	if (state->visibility != WINDOW_VISIBLE ||
	    !picture_needs_window(session->picture, wake_ns)) {
		x11_surface_finish(&overlay->surface);
		pixman_region32_clear(&session->picture->damage);
		if (session->channel->frame_waiting)
			x11_round_trip(&overlay->connection);
		channel_frame_done(session->channel);
		return 0;
	}
	if (!window_size_is_valid(state->width, state->height))
		return problem_set(problem, -E2BIG, "a screen of %dx%d is too large", state->width,
				   state->height);
	if (!overlay->surface.window)
		map(overlay);
	overlay->surface.period_ns = overlay->monitor.period_ns;
	return x11_surface_present(&overlay->surface, state->width, state->height, wake_ns,
				   problem);
}

static int update(struct session *session, int64_t *wake_ns, struct problem *problem)
{
	static const struct x11_handlers handlers = {take, draw};

	return x11_connection_update(&((struct overlay *)session)->connection, &handlers, session,
				     wake_ns, problem);
}

static void finish(struct session *session)
{
	struct overlay *overlay = (struct overlay *)session;

	x11_surface_finish(&overlay->surface);
	x11_connection_finish(&overlay->connection);
}

static int require_extensions(xcb_connection_t *xcb, struct problem *problem)
{
	if (!xcb_get_extension_data(xcb, &xcb_shape_id)->present ||
	    !xcb_get_extension_data(xcb, &xcb_xfixes_id)->present ||
	    !xcb_get_extension_data(xcb, &xcb_randr_id)->present)
		return problem_set(problem, -ENOTSUP,
				   "the X server lacks one of SHAPE, XFIXES and RANDR");
	free(xcb_xfixes_query_version_reply(xcb, xcb_xfixes_query_version(xcb, 4, 0), NULL));
	return 0;
}

static void watch_session(struct overlay *overlay)
{
	static const uint32_t events =
		XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY | XCB_EVENT_MASK_PROPERTY_CHANGE;
	const struct x11_connection *connection = &overlay->connection;
	const struct arguments *arguments = overlay->session.arguments;
	xcb_window_t root = connection->screen->root;
	char name[32];

	snprintf(name, sizeof(name), "_NET_WM_CM_S%d", connection->screen_number);
	overlay->compositor = x11_atom(connection, name);
	xcb_xfixes_select_selection_input(
		connection->xcb, root, overlay->compositor,
		XCB_XFIXES_SELECTION_EVENT_MASK_SET_SELECTION_OWNER |
			XCB_XFIXES_SELECTION_EVENT_MASK_SELECTION_WINDOW_DESTROY |
			XCB_XFIXES_SELECTION_EVENT_MASK_SELECTION_CLIENT_CLOSE);
	xcb_change_window_attributes(connection->xcb, root, XCB_CW_EVENT_MASK, &events);
	x11_monitor_init(&overlay->monitor, connection, arguments->connector);
	overlay->input.channel = overlay->session.channel;
	overlay->input.has_touch = x11_cursor_watch(connection);
	overlay->has_pointer = !arguments->no_pointer && overlay->input.has_touch;
	overlay->session_changed = true;
}

static int init(struct session *session, struct problem *problem)
{
	struct overlay *overlay = (struct overlay *)session;
	int error = x11_connection_init(&overlay->connection, problem);
	if (!error)
		error = require_extensions(overlay->connection.xcb, problem);
	if (error)
		return error;
	session->waits[0].fd = xcb_get_file_descriptor(overlay->connection.xcb);
	watch_session(overlay);

	/* The server shows it again when this connection ends, however that happens. */
	if (session->arguments->hide_cursor)
		xcb_xfixes_hide_cursor(overlay->connection.xcb, overlay->connection.screen->root);
	if (session->arguments->connector &&
	    overlay->monitor.state.visibility == WINDOW_NO_SCREEN) {
		warnx("waiting for a monitor called %s", session->arguments->connector);
		x11_monitor_list(&overlay->monitor);
	}
	return 0;
}

const struct session_type x11_overlay = {sizeof(struct overlay), init, update, finish};
