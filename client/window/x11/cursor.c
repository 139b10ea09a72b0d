#include "client/window/x11/cursor.h"

#include <stdlib.h>
#include <xcb/xinput.h>

#define BUTTONS (XCB_BUTTON_MASK_1 | XCB_BUTTON_MASK_2 | XCB_BUTTON_MASK_3)

/* The server makes its XTEST pointer straight after the two core devices, which are 2 and 3. */
#define XTEST_POINTER 4

bool x11_cursor_watch(const struct x11_connection *connection)
{
	xcb_connection_t *xcb = connection->xcb;
	const struct {
		xcb_input_event_mask_t header;
		uint32_t events;
	} mask = {
		{XCB_INPUT_DEVICE_ALL_MASTER, 1},
		XCB_INPUT_XI_EVENT_MASK_RAW_MOTION | XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_PRESS |
			XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_RELEASE,
	};

	if (!xcb_get_extension_data(xcb, &xcb_input_id)->present)
		return false;

	xcb_input_xi_query_version_reply_t *version =
		xcb_input_xi_query_version_reply(xcb, xcb_input_xi_query_version(xcb, 2, 2), NULL);
	bool recent = version && version->minor_version >= 2;
	free(version);
	if (recent)
		xcb_input_xi_select_events(xcb, connection->screen->root, 1, &mask.header);
	return recent;
}

/* Fingers move the cursor too, but the daemon reads those itself, and has a goo for each. */
void x11_cursor_take(struct x11_cursor *cursor, const struct x11_connection *connection,
		     const xcb_generic_event_t *event)
{
	const xcb_input_raw_motion_event_t *raw = (const void *)event;

	if (x11_event_type(event) != XCB_GE_GENERIC ||
	    raw->extension != xcb_get_extension_data(connection->xcb, &xcb_input_id)->major_opcode)
		return;
	cursor->followed = !(raw->flags & XCB_INPUT_POINTER_EVENT_FLAGS_POINTER_EMULATED);
	cursor->stirred = true;

	/* A press could end a modal before the daemon hears of it as a contact, so its release
	 * counts. */
	cursor->injected |=
		raw->sourceid == XTEST_POINTER && raw->event_type != XCB_INPUT_RAW_BUTTON_PRESS;
}

void x11_cursor_report(struct x11_cursor *cursor, const struct x11_connection *connection,
		       struct channel *channel, xcb_rectangle_t place)
{
	xcb_connection_t *xcb = connection->xcb;
	xcb_query_pointer_reply_t *now = xcb_query_pointer_reply(
		xcb, xcb_query_pointer(xcb, connection->screen->root), NULL);

	if (!now)
		return;

	bool pressed = now->mask & BUTTONS;
	bool changed =
		now->root_x != cursor->x || now->root_y != cursor->y || pressed != cursor->pressed;
	if (changed && cursor->followed && now->same_screen)
		channel_move_pointer(channel, now->root_x - place.x, now->root_y - place.y,
				     pressed);
	*cursor = (struct x11_cursor){.followed = cursor->followed,
				      .x = now->root_x,
				      .y = now->root_y,
				      .pressed = pressed};
	free(now);
}
