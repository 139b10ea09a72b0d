#include "client/window/x11/monitor.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <xcb/randr.h>

#include "client/window/x11/screen-saver.h"
#include "common/clock.h"
#include "common/text.h"

typedef xcb_randr_get_screen_resources_current_reply_t resources_t;

void x11_monitor_init(struct x11_monitor *monitor, const struct x11_connection *connection,
		      const char *wanted)
{
	xcb_connection_t *xcb = connection->xcb;

	*monitor = (struct x11_monitor){
		.connection = connection,
		.wanted = wanted,
		.has_vt = x11_atom(connection, "XFree86_has_VT"),
	};
	free(xcb_randr_query_version_reply(xcb, xcb_randr_query_version(xcb, 1, 3), NULL));
	xcb_randr_select_input(xcb, connection->screen->root,
			       XCB_RANDR_NOTIFY_MASK_SCREEN_CHANGE |
				       XCB_RANDR_NOTIFY_MASK_CRTC_CHANGE |
				       XCB_RANDR_NOTIFY_MASK_OUTPUT_CHANGE);
	screen_saver_watch(connection);
	x11_monitor_refresh(monitor);
}

bool x11_monitor_is_affected(const struct x11_monitor *monitor, const xcb_generic_event_t *event)
{
	int randr = xcb_get_extension_data(monitor->connection->xcb, &xcb_randr_id)->first_event;
	int type = x11_event_type(event);

	if (type == XCB_PROPERTY_NOTIFY)
		return ((const xcb_property_notify_event_t *)event)->atom == monitor->has_vt;
	return type == randr + XCB_RANDR_SCREEN_CHANGE_NOTIFY || type == randr + XCB_RANDR_NOTIFY ||
	       screen_saver_sent(monitor->connection, event);
}

static int64_t period_of(const resources_t *resources, xcb_randr_mode_t id)
{
	const xcb_randr_mode_info_t *modes =
		xcb_randr_get_screen_resources_current_modes(resources);

	for (const xcb_randr_mode_info_t *mode = modes; mode < modes + resources->num_modes; mode++)
		if (mode->id == id && mode->dot_clock && mode->htotal && mode->vtotal)
			return NS_PER_SECOND * mode->htotal * mode->vtotal / mode->dot_clock /
			       (mode->mode_flags & XCB_RANDR_MODE_FLAG_INTERLACE ? 2 : 1);
	return NS_PER_SECOND / 60;
}

/* RandR turns anticlockwise. */
static uint32_t clockwise_degrees(uint16_t rotation)
{
	if (rotation & XCB_RANDR_ROTATION_ROTATE_90)
		return 270;
	if (rotation & XCB_RANDR_ROTATION_ROTATE_180)
		return 180;
	return rotation & XCB_RANDR_ROTATION_ROTATE_270 ? 90 : 0;
}

/* Returns whether the output is lit; if so, `found` describes it. */
static bool read_output(const struct x11_connection *connection, const resources_t *resources,
			xcb_randr_output_t id, struct x11_monitor *found)
{
	xcb_connection_t *xcb = connection->xcb;
	xcb_randr_get_output_info_reply_t *output = xcb_randr_get_output_info_reply(
		xcb, xcb_randr_get_output_info(xcb, id, XCB_CURRENT_TIME), NULL);
	xcb_randr_get_crtc_info_reply_t *crtc = NULL;

	if (output && output->crtc && output->connection != XCB_RANDR_CONNECTION_DISCONNECTED)
		crtc = xcb_randr_get_crtc_info_reply(
			xcb, xcb_randr_get_crtc_info(xcb, output->crtc, XCB_CURRENT_TIME), NULL);

	bool lit = crtc && crtc->width > 0;
	if (lit) {
		found->place = (xcb_rectangle_t){crtc->x, crtc->y, crtc->width, crtc->height};
		found->period_ns = period_of(resources, crtc->mode);
		found->state = (struct window_state){.width = crtc->width,
						     .height = crtc->height,
						     .rotate = clockwise_degrees(crtc->rotation)};
		snprintf(found->state.connector, sizeof(found->state.connector), "%.*s",
			 output->name_len, (const char *)xcb_randr_get_output_info_name(output));
	}
	free(crtc);
	free(output);
	return lit;
}

static resources_t *read_resources(const struct x11_connection *connection)
{
	return xcb_randr_get_screen_resources_current_reply(
		connection->xcb,
		xcb_randr_get_screen_resources_current(connection->xcb, connection->screen->root),
		NULL);
}

/* The one that was asked for; otherwise the primary one, or the first. */
static bool choose_output(struct x11_monitor *monitor)
{
	const struct x11_connection *connection = monitor->connection;
	resources_t *resources = read_resources(connection);
	xcb_randr_get_output_primary_reply_t *primary = xcb_randr_get_output_primary_reply(
		connection->xcb,
		xcb_randr_get_output_primary(connection->xcb, connection->screen->root), NULL);
	bool chosen = false;

	for (int i = 0; resources && primary && i < resources->num_outputs; i++) {
		xcb_randr_output_t id =
			xcb_randr_get_screen_resources_current_outputs(resources)[i];
		struct x11_monitor found = *monitor;

		if (read_output(connection, resources, id, &found) &&
		    (monitor->wanted ? text_equal(found.state.connector, monitor->wanted)
				     : !chosen || id == primary->output)) {
			*monitor = found;
			chosen = true;
		}
	}
	free(primary);
	free(resources);
	return chosen;
}

/* Xorg keeps this property; a server without it has no VT to lose. */
static bool is_switched_away(const struct x11_monitor *monitor)
{
	xcb_connection_t *xcb = monitor->connection->xcb;
	xcb_get_property_reply_t *reply = xcb_get_property_reply(
		xcb,
		xcb_get_property(xcb, false, monitor->connection->screen->root, monitor->has_vt,
				 XCB_ATOM_INTEGER, 0, 1),
		NULL);
	bool away = reply && xcb_get_property_value_length(reply) == sizeof(uint32_t) &&
		    *(const uint32_t *)xcb_get_property_value(reply) == 0;

	free(reply);
	return away;
}

void x11_monitor_refresh(struct x11_monitor *monitor)
{
	if (!choose_output(monitor))
		monitor->state.visibility = WINDOW_NO_SCREEN;
	else if (is_switched_away(monitor))
		monitor->state.visibility = WINDOW_HIDDEN;
	else if (screen_saver_is_on(monitor->connection))
		monitor->state.visibility = WINDOW_SCREEN_OFF;
}

void x11_monitor_list(const struct x11_monitor *monitor)
{
	resources_t *resources = read_resources(monitor->connection);
	struct x11_monitor found;

	for (int i = 0; resources && i < resources->num_outputs; i++)
		if (read_output(monitor->connection, resources,
				xcb_randr_get_screen_resources_current_outputs(resources)[i],
				&found))
			warnx("the session has %s", found.state.connector);
	free(resources);
}
