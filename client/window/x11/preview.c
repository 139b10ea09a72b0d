#include <stdlib.h>

#include "client/window/x11/input.h"
#include "client/window/x11/monitor.h"
#include "client/window/x11/surface.h"

struct preview {
	struct session session;
	struct x11_connection connection;
	struct x11_surface surface;
	xcb_atom_t delete_window;
	struct window_state state;
	bool was_mapped;
	struct x11_input input;
	int width; /* of the window, which a screen larger than the desktop does not follow */
	int height;
	bool zoomed;
};

/* Motion, entering and buttons have their position in the same place. */
static void take_pointer(struct preview *preview, const xcb_generic_event_t *event)
{
	const xcb_button_press_event_t *pointer = (const void *)event;

	x11_input_take(&preview->input, &preview->connection, event);
	if (preview->state.has_pointer)
		channel_move_pointer(preview->session.channel, pointer->event_x, pointer->event_y,
				     preview->input.buttons_down != 0);
}

static void take(struct session *session, const xcb_generic_event_t *event)
{
	struct preview *preview = (struct preview *)session;
	const xcb_configure_notify_event_t *configure = (const void *)event;
	const xcb_client_message_event_t *message = (const void *)event;

	switch (x11_event_type(event)) {
	case XCB_EXPOSE:
		x11_surface_expose(&preview->surface, (const void *)event);
		break;
	case XCB_CONFIGURE_NOTIFY:
		if (window_size_is_valid(configure->width, configure->height) && !preview->zoomed) {
			preview->width = preview->state.width = configure->width;
			preview->height = preview->state.height = configure->height;
		}
		break;
	case XCB_MAP_NOTIFY:
		preview->state.visibility = WINDOW_VISIBLE;
		preview->was_mapped = true;
		break;
	case XCB_UNMAP_NOTIFY:
		preview->state.visibility = WINDOW_HIDDEN;
		break;
	case XCB_ENTER_NOTIFY:
	case XCB_MOTION_NOTIFY:
	case XCB_BUTTON_PRESS:
	case XCB_BUTTON_RELEASE:
		take_pointer(preview, event);
		break;
	case XCB_CLIENT_MESSAGE:
		session->ended |= message->data.data32[0] == preview->delete_window;
		break;
	case XCB_DESTROY_NOTIFY:
		session->ended = true;
		break;
	default:
		break;
	}
}

/* The daemon hears of the window once the window manager has settled its size. */
static int draw(struct session *session, int64_t *wake_ns, struct problem *problem)
{
	struct preview *preview = (struct preview *)session;

	if (!preview->was_mapped || session->ended)
		return 0;
	channel_set_state(preview->session.channel, &preview->state);
	return x11_surface_present(&preview->surface, preview->width, preview->height, wake_ns,
				   problem);
}

static int update(struct session *session, int64_t *wake_ns, struct problem *problem)
{
	static const struct x11_handlers handlers = {take, draw};

	return x11_connection_update(&((struct preview *)session)->connection, &handlers, session,
				     wake_ns, problem);
}

static void finish(struct session *session)
{
	struct preview *preview = (struct preview *)session;

	x11_surface_finish(&preview->surface);
	x11_connection_finish(&preview->connection);
}

/* The goo is the cursor. A new pixmap holds anything, so it is cleared first. */
static void hide_cursor(xcb_connection_t *xcb, xcb_window_t window)
{
	xcb_pixmap_t blank = xcb_generate_id(xcb);
	xcb_gcontext_t context = xcb_generate_id(xcb);
	xcb_cursor_t cursor = xcb_generate_id(xcb);

	xcb_create_pixmap(xcb, 1, blank, window, 1, 1);
	xcb_create_gc(xcb, context, blank, 0, NULL);
	xcb_poly_point(xcb, XCB_COORD_MODE_ORIGIN, blank, context, 1, &(xcb_point_t){0, 0});
	xcb_create_cursor(xcb, cursor, blank, blank, 0, 0, 0, 0, 0, 0, 0, 0);
	xcb_change_window_attributes(xcb, window, XCB_CW_CURSOR, &cursor);
}

/* ICCCM's WM_SIZE_HINTS: the flags for a least and a greatest size, and from the sixth word, those.
 */
static void fix_size(const struct preview *preview)
{
	const int32_t hints[18] = {16 | 32, [5] = preview->width, preview->height, preview->width,
				   preview->height};

	xcb_change_property(preview->connection.xcb, XCB_PROP_MODE_REPLACE, preview->surface.window,
			    XCB_ATOM_WM_NORMAL_HINTS, XCB_ATOM_WM_SIZE_HINTS, 32, 18, hints);
}

static void open_window(struct preview *preview)
{
	const struct x11_connection *connection = &preview->connection;
	struct x11_monitor monitor;

	x11_monitor_init(&monitor, connection, NULL);
	preview->width = preview->state.width;
	preview->height = preview->state.height;
	preview->zoomed =
		picture_fit_desktop(preview->session.picture, &preview->width, &preview->height,
				    monitor.place.width, monitor.place.height);
	x11_surface_init(
		&preview->surface, connection, &preview->session, X11_OPAQUE,
		(xcb_rectangle_t){0, 0, (uint16_t)preview->width, (uint16_t)preview->height},
		XCB_EVENT_MASK_STRUCTURE_NOTIFY | XCB_EVENT_MASK_ENTER_WINDOW |
			XCB_EVENT_MASK_POINTER_MOTION | XCB_EVENT_MASK_BUTTON_PRESS |
			XCB_EVENT_MASK_BUTTON_RELEASE);
	xcb_window_t window = preview->surface.window;
	x11_name_window(connection, window, "ooze preview");
	preview->delete_window = x11_atom(connection, "WM_DELETE_WINDOW");
	xcb_change_property(connection->xcb, XCB_PROP_MODE_REPLACE, window,
			    x11_atom(connection, "WM_PROTOCOLS"), XCB_ATOM_ATOM, 32, 1,
			    &preview->delete_window);
	if (preview->zoomed)
		fix_size(preview);
	if (preview->state.has_pointer)
		hide_cursor(connection->xcb, window);
	xcb_map_window(connection->xcb, window);
}

static int init(struct session *session, struct problem *problem)
{
	struct preview *preview = (struct preview *)session;

	preview->input.channel = session->channel;
	preview->state = (struct window_state){
		.width = session->arguments->width,
		.height = session->arguments->height,
		.has_pointer = !session->arguments->no_pointer,
	};

	int error = x11_connection_init(&preview->connection, problem);
	if (!error)
		open_window(preview);
	return error;
}

const struct session_type x11_preview = {sizeof(struct preview), init, update, finish};
