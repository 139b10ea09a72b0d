#include "client/window/x11/input.h"

#include <xcb/shape.h>
#include <xcb/xinput.h>

static void create_window(struct x11_input *input, const struct x11_connection *connection,
			  const xcb_rectangle_t *place)
{
	const xcb_create_window_value_list_t values = {
		.override_redirect = true,
		.event_mask = XCB_EVENT_MASK_BUTTON_PRESS | XCB_EVENT_MASK_BUTTON_RELEASE |
			      XCB_EVENT_MASK_BUTTON_MOTION,
	};
	const struct {
		xcb_input_event_mask_t header;
		uint32_t events;
	} touches = {
		{XCB_INPUT_DEVICE_ALL_MASTER, 1},
		XCB_INPUT_XI_EVENT_MASK_TOUCH_BEGIN | XCB_INPUT_XI_EVENT_MASK_TOUCH_UPDATE |
			XCB_INPUT_XI_EVENT_MASK_TOUCH_END,
	};

	input->window = xcb_generate_id(connection->xcb);
	xcb_create_window_aux(connection->xcb, 0, input->window, connection->screen->root, place->x,
			      place->y, place->width, place->height, 0, XCB_WINDOW_CLASS_INPUT_ONLY,
			      XCB_COPY_FROM_PARENT, XCB_CW_OVERRIDE_REDIRECT | XCB_CW_EVENT_MASK,
			      &values);
	x11_name_window(connection, input->window, "ooze input");
	if (input->has_touch)
		xcb_input_xi_select_events(connection->xcb, input->window, 1, &touches.header);
}

static void set_shape(const struct x11_input *input, xcb_connection_t *xcb)
{
	xcb_rectangle_t rectangles[WINDOW_BOXES_MAX];
	int count;
	const pixman_box32_t *box =
		pixman_region32_rectangles(&input->channel->input_region, &count);
	uint32_t made = 0;

	for (; (int)made < count && made < WINDOW_BOXES_MAX; box++)
		rectangles[made++] = (xcb_rectangle_t){(int16_t)box->x1, (int16_t)box->y1,
						       (uint16_t)(box->x2 - box->x1),
						       (uint16_t)(box->y2 - box->y1)};
	xcb_shape_rectangles(xcb, XCB_SHAPE_SO_SET, XCB_SHAPE_SK_INPUT, XCB_CLIP_ORDERING_UNSORTED,
			     input->window, 0, 0, made, rectangles);
}

void x11_input_update(struct x11_input *input, const struct x11_connection *connection,
		      const xcb_rectangle_t *place)
{
	if (!place || !channel_takes_input(input->channel)) {
		if (input->window)
			xcb_destroy_window(connection->xcb, input->window);
		input->window = XCB_NONE;
		input->buttons_down = 0;
		channel_cancel_contacts(input->channel);
	} else if (!input->window || input->channel->input_region_changed) {
		if (!input->window)
			create_window(input, connection, place);
		set_shape(input, connection->xcb);
		xcb_map_window(connection->xcb, input->window);
		input->channel->input_region_changed = false;
	}
}

static bool take_touch(struct x11_input *input, xcb_connection_t *xcb,
		       const xcb_input_touch_begin_event_t *touch)
{
	static const enum window_phase phases[] = {WINDOW_DOWN, WINDOW_MOVE, WINDOW_UP};

	if (touch->extension != xcb_get_extension_data(xcb, &xcb_input_id)->major_opcode ||
	    touch->event_type < XCB_INPUT_TOUCH_BEGIN || touch->event_type > XCB_INPUT_TOUCH_END)
		return false;
	channel_report_contact(input->channel, touch->detail,
			       phases[touch->event_type - XCB_INPUT_TOUCH_BEGIN],
			       touch->event_x / 65536, touch->event_y / 65536);
	return true;
}

/* Motion and buttons have their position in the same place. The buttons above 3 are wheels. */
bool x11_input_take(struct x11_input *input, const struct x11_connection *connection,
		    const xcb_generic_event_t *event)
{
	const xcb_button_press_event_t *mouse = (const void *)event;
	unsigned bit = mouse->detail <= XCB_BUTTON_INDEX_3 ? 1U << mouse->detail : 0;
	bool was_down = input->buttons_down;
	enum window_phase phase = WINDOW_MOVE;

	if (x11_event_type(event) == XCB_GE_GENERIC)
		return take_touch(input, connection->xcb, (const void *)event);
	if (x11_event_type(event) == XCB_BUTTON_PRESS)
		input->buttons_down |= bit;
	else if (x11_event_type(event) == XCB_BUTTON_RELEASE)
		input->buttons_down &= ~bit;
	else if (x11_event_type(event) != XCB_MOTION_NOTIFY)
		return false;
	if (was_down != (input->buttons_down != 0))
		phase = was_down ? WINDOW_UP : WINDOW_DOWN;
	channel_report_contact(input->channel, CHANNEL_CLICK, phase, mouse->event_x,
			       mouse->event_y);
	return true;
}
