#include "client/window/x11/connection.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <xcb/shm.h>

static bool can_share_memory(xcb_connection_t *xcb)
{
	int domain = AF_UNSPEC;
	socklen_t size = sizeof(domain);

	getsockopt(xcb_get_file_descriptor(xcb), SOL_SOCKET, SO_DOMAIN, &domain, &size);
	if (domain != AF_UNIX || !xcb_get_extension_data(xcb, &xcb_shm_id)->present)
		return false;

	xcb_shm_query_version_reply_t *version =
		xcb_shm_query_version_reply(xcb, xcb_shm_query_version(xcb), NULL);
	bool takes_descriptors = version && version->minor_version >= 2;
	free(version);
	return takes_descriptors;
}

int x11_connection_init(struct x11_connection *connection, struct problem *problem)
{
	connection->xcb = xcb_connect(NULL, &connection->screen_number);
	if (xcb_connection_has_error(connection->xcb))
		return problem_set(problem, -ENOENT,
				   "cannot reach the X server at %s; check DISPLAY and XAUTHORITY",
				   getenv("DISPLAY"));

	xcb_screen_iterator_t screens = xcb_setup_roots_iterator(xcb_get_setup(connection->xcb));
	for (int i = 0; i < connection->screen_number; i++)
		xcb_screen_next(&screens);
	connection->screen = screens.data;
	connection->shares_memory = can_share_memory(connection->xcb);
	if (!x11_find_visual(connection, 24))
		return problem_set(problem, -ENOTSUP,
				   "the X server has no 24-bit colour; start it with -depth 24");
	return 0;
}

void x11_connection_finish(struct x11_connection *connection)
{
	xcb_disconnect(connection->xcb);
}

void x11_round_trip(const struct x11_connection *connection)
{
	xcb_connection_t *xcb = connection->xcb;

	free(xcb_get_input_focus_reply(xcb, xcb_get_input_focus(xcb), NULL));
}

xcb_atom_t x11_atom(const struct x11_connection *connection, const char *name)
{
	xcb_intern_atom_reply_t *reply = xcb_intern_atom_reply(
		connection->xcb,
		xcb_intern_atom(connection->xcb, false, (uint16_t)strlen(name), name), NULL);
	xcb_atom_t atom = reply ? reply->atom : XCB_NONE;

	free(reply);
	return atom;
}

xcb_visualid_t x11_find_visual(const struct x11_connection *connection, uint8_t depth)
{
	for (xcb_depth_iterator_t depths = xcb_screen_allowed_depths_iterator(connection->screen);
	     depths.rem; xcb_depth_next(&depths)) {
		const xcb_visualtype_t *visuals = xcb_depth_visuals(depths.data);

		for (int i = 0; depths.data->depth == depth && i < depths.data->visuals_len; i++)
			if (visuals[i]._class == XCB_VISUAL_CLASS_TRUE_COLOR &&
			    visuals[i].red_mask == 0xff0000)
				return visuals[i].visual_id;
	}
	return XCB_NONE;
}

void x11_name_window(const struct x11_connection *connection, xcb_window_t window,
		     const char *title)
{
	static const char class[] = "ooze-window\0ooze-window";

	xcb_change_property(connection->xcb, XCB_PROP_MODE_REPLACE, window, XCB_ATOM_WM_NAME,
			    XCB_ATOM_STRING, 8, (uint32_t)strlen(title), title);
	xcb_change_property(connection->xcb, XCB_PROP_MODE_REPLACE, window, XCB_ATOM_WM_CLASS,
			    XCB_ATOM_STRING, 8, sizeof(class), class);
}

int x11_connection_update(const struct x11_connection *connection,
			  const struct x11_handlers *handlers, struct session *session,
			  int64_t *wake_ns, struct problem *problem)
{
	xcb_connection_t *xcb = connection->xcb;
	xcb_generic_event_t *event = xcb_poll_for_event(xcb);
	int error = 0;

	for (bool drawn = false; !error && (event || !drawn);
	     event = xcb_poll_for_queued_event(xcb)) {
		drawn = !event;
		if (!event) {
			error = xcb_connection_has_error(xcb)
					? 0
					: handlers->draw(session, wake_ns, problem);
			xcb_flush(xcb);
		} else if (event->response_type == 0) {
			const xcb_generic_error_t *refusal = (const void *)event;

			error = problem_set(
				problem, -EIO, "the X server refused request %d.%d with error %d",
				refusal->major_code, refusal->minor_code, refusal->error_code);
		} else {
			handlers->take(session, event);
		}
		free(event);
	}
	free(event);
	session->ended |= xcb_connection_has_error(xcb) != 0;
	session->waits[0] = (struct pollfd){xcb_get_file_descriptor(xcb), POLLIN, 0};
	return error;
}
