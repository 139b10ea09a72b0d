#include "client/window/x11/preview.h"

#include <stdlib.h>

#include "client/window/x11/surface.h"

struct preview {
	struct session session;
	struct session_setup setup;
	struct x11_connection connection;
	struct x11_surface surface;
	xcb_atom_t delete_window;
	struct window_state state;
	bool was_mapped;
	unsigned buttons_down; /* a bit for each */
};

/* Motion, entering and buttons have their position in the same place. */
static void take_pointer(struct preview *preview, const xcb_generic_event_t *event)
{
	const xcb_button_press_event_t *pointer = (const void *)event;
	unsigned bit = pointer->detail <= XCB_BUTTON_INDEX_3 ? 1U << pointer->detail : 0;

	if (x11_event_type(event) == XCB_BUTTON_PRESS)
		preview->buttons_down |= bit;
	if (x11_event_type(event) == XCB_BUTTON_RELEASE)
		preview->buttons_down &= ~bit;
	if (preview->state.has_pointer)
		channel_move_pointer(preview->setup.channel, pointer->event_x, pointer->event_y,
				     preview->buttons_down != 0);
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
		if (window_size_is_valid(configure->width, configure->height)) {
			preview->state.width = configure->width;
			preview->state.height = configure->height;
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
	channel_set_state(preview->setup.channel, &preview->state);
	return x11_surface_present(&preview->surface, preview->state.width, preview->state.height,
				   wake_ns, problem);
}

static int update(struct session *session, int64_t *wake_ns, struct problem *problem)
{
	static const struct x11_handlers handlers = {take, draw};

	return x11_connection_update(&((struct preview *)session)->connection, &handlers, session,
				     wake_ns, problem);
}

static void destroy(struct session *session)
{
	struct preview *preview = (struct preview *)session;

	x11_surface_finish(&preview->surface);
	x11_connection_finish(&preview->connection);
	free(preview);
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

static void open_window(struct preview *preview)
{
	const struct x11_connection *connection = &preview->connection;

	x11_surface_init(&preview->surface, connection, &preview->setup, X11_OPAQUE,
			 (xcb_rectangle_t){0, 0, (uint16_t)preview->state.width,
					   (uint16_t)preview->state.height},
			 XCB_EVENT_MASK_STRUCTURE_NOTIFY | XCB_EVENT_MASK_ENTER_WINDOW |
				 XCB_EVENT_MASK_POINTER_MOTION | XCB_EVENT_MASK_BUTTON_PRESS |
				 XCB_EVENT_MASK_BUTTON_RELEASE);
	xcb_window_t window = preview->surface.window;
	x11_name_window(connection, window, "ooze preview");
	preview->delete_window = x11_atom(connection, "WM_DELETE_WINDOW");
	xcb_change_property(connection->xcb, XCB_PROP_MODE_REPLACE, window,
			    x11_atom(connection, "WM_PROTOCOLS"), XCB_ATOM_ATOM, 32, 1,
			    &preview->delete_window);
	if (preview->state.has_pointer)
		hide_cursor(connection->xcb, window);
	xcb_map_window(connection->xcb, window);
}

int x11_preview_create(const struct session_setup *setup, struct session **created,
		       struct problem *problem)
{
	static const struct session_operations operations = {update, destroy};
	struct preview *preview = calloc(1, sizeof(*preview));

	if (!preview)
		return problem_set(problem, -E2BIG, "out of memory");
	preview->session.operations = &operations;
	preview->session.waits[1].fd = -1;
	preview->setup = *setup;
	preview->state = (struct window_state){
		.width = setup->arguments->width,
		.height = setup->arguments->height,
		.has_pointer = !setup->arguments->no_pointer,
	};
	*created = &preview->session;

	int error = x11_connection_init(&preview->connection, problem);
	if (!error)
		open_window(preview);
	return error;
}
