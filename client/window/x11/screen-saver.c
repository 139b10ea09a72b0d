/* Two requests of MIT-SCREEN-SAVER, spelt out here so that one more library need not be there. */
#include "client/window/x11/screen-saver.h"

#include <stdlib.h>
#include <sys/uio.h>
#include <xcb/xcbext.h>

enum {
	REQUEST_QUERY_INFO = 1,
	REQUEST_SELECT_INPUT = 2,
	NOTIFY_MASK = 1,
	STATE_ON = 1,
};

static xcb_extension_t extension = {"MIT-SCREEN-SAVER", 0};

static const xcb_query_extension_reply_t *find(const struct x11_connection *connection)
{
	const xcb_query_extension_reply_t *found =
		xcb_get_extension_data(connection->xcb, &extension);

	return found && found->present ? found : NULL;
}

/* xcb fills in the request's first word, and needs two spare vectors before it. */
static unsigned send_request(const struct x11_connection *connection, uint8_t opcode)
{
	bool has_reply = opcode == REQUEST_QUERY_INFO;
	uint32_t words[] = {0, connection->screen->root, NOTIFY_MASK};
	struct iovec vectors[3] = {[2] = {words, (has_reply ? 2 : 3) * sizeof(*words)}};
	const xcb_protocol_request_t request = {1, &extension, opcode, !has_reply};

	return xcb_send_request(connection->xcb, has_reply ? XCB_REQUEST_CHECKED : 0, &vectors[2],
				&request);
}

void screen_saver_watch(const struct x11_connection *connection)
{
	if (find(connection))
		send_request(connection, REQUEST_SELECT_INPUT);
}

bool screen_saver_sent(const struct x11_connection *connection, const xcb_generic_event_t *event)
{
	return find(connection) && x11_event_type(event) == find(connection)->first_event;
}

bool screen_saver_is_on(const struct x11_connection *connection)
{
	if (!find(connection))
		return false;

	uint8_t *reply = xcb_wait_for_reply(connection->xcb,
					    send_request(connection, REQUEST_QUERY_INFO), NULL);
	bool on = reply && reply[1] == STATE_ON;
	free(reply);
	return on;
}
