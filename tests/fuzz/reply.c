/*
 * Whatever a daemon sends, libooze answers each request once and in order, and it reads the same
 * however the bytes are cut up. What it reads goes through the typed readers, and into JSON.
 */
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "client/ctl/output/json.h"
#include "client/lib/internal.h"
#include "tests/fuzz/fuzz.h"

struct transcript {
	struct buffer text;
	int last_ticket;
};

static void note_fields(struct buffer *text, const struct ooze_fields *fields)
{
	struct ooze_timer timer;
	struct ooze_taking taking;
	struct ooze_total total;
	struct ooze_widget widget;
	struct ooze_pointer pointer;
	struct ooze_cone cone;
	bool visible[3];

	for (size_t i = 0; i < ooze_fields_count(fields); i++)
		json_append_member(text,
				   &request_table[i % 2 ? REQUEST_TIMER_GET : REQUEST_SEES].answers,
				   ooze_fields_key(fields, i), ooze_fields_value(fields, i));
	buffer_printf(text, "%d %d %d %d %d %d %d\n", ooze_fields_timer(fields, &timer),
		      ooze_fields_taking(fields, &taking), ooze_fields_total(fields, &total),
		      ooze_fields_widget(fields, &widget), ooze_fields_pointer(fields, &pointer),
		      ooze_fields_cone(fields, &cone),
		      ooze_fields_visible(fields, visible, ARRAY_LENGTH(visible)));
}

static void on_message(void *data, const struct ooze_message *message)
{
	struct transcript *transcript = data;
	size_t size;
	const uint8_t *bytes = ooze_message_bytes(message, &size);

	if (ooze_message_kind(message) == OOZE_REPLY) {
		transcript->last_ticket++;
		assert(ooze_message_ticket(message) == transcript->last_ticket);
	}
	assert(ooze_message_result(message) <= 0);
	buffer_printf(&transcript->text, "%d %d %s\n", ooze_message_kind(message),
		      ooze_message_result(message), ooze_message_text(message));
	buffer_append(&transcript->text, bytes, size);
	note_fields(&transcript->text, ooze_message_fields(message));
	for (size_t i = 0; i < ooze_message_item_count(message); i++)
		note_fields(&transcript->text, ooze_message_item(message, i));
}

/* One of each form of reply. Returns the last ticket. */
static int ask(struct ooze *ooze)
{
	ooze_timer_list(ooze, NULL);
	ooze_sees(ooze, "guard", 1, 2, NULL);
	ooze_snapshot(ooze);
	ooze_begin(ooze);
	ooze_activity(ooze);
	return ooze_commit(ooze);
}

static struct buffer converse(const uint8_t *data, size_t size, size_t piece_size)
{
	struct transcript transcript = {0};
	struct ooze *ooze;
	int ends[2];

	if (ooze_connect(FUZZ_NO_SOCKET, OOZE_NONBLOCK | OOZE_RECONNECT, &ooze) ||
	    socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends))
		abort();
	ooze->socket_fd = ends[0];
	ooze->flags = OOZE_NONBLOCK;
	ooze->retry_ns = NEVER;
	ooze_set_handler(ooze, on_message, &transcript);

	int last_ticket = ask(ooze);
	for (size_t at = 0; at < size && ooze_is_connected(ooze); at += piece_size) {
		send(ends[1], data + at, piece_size < size - at ? piece_size : size - at,
		     MSG_NOSIGNAL);
		ooze_dispatch(ooze, 0);
	}
	close(ends[1]);
	while (ooze_dispatch(ooze, 0) >= 0)
		continue;
	assert(last_ticket == 4 && transcript.last_ticket == last_ticket);
	ooze_destroy(ooze);
	return transcript.text;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct buffer whole = converse(data, size, size);
	struct buffer cut = converse(data, size, size / 5 + 1);

	assert(whole.length == cut.length && memcmp(whole.data, cut.data, cut.length) == 0);
	buffer_finish(&whole);
	buffer_finish(&cut);
	return 0;
}
