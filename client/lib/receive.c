/* What the daemon sends, into messages. Nothing that it sends is trusted to be well formed. */
#include <string.h>

#include "client/lib/internal.h"
#include "protocol/error-code.h"

/* Far above anything that a daemon sends. */
#define LINE_BYTES_MAX 16777216
#define MESSAGE_BYTES_MAX 1073741824

static void offer(struct ooze *ooze, struct ooze_message *message)
{
	if (ooze->handler)
		message_queue_push(&ooze->ready, message);
	else
		message_destroy(message);
}

void receive_complete_reply(struct ooze *ooze)
{
	struct ooze_message *reply = message_queue_pop(&ooze->awaited);

	reply->complete = true;
	if (reply->fate == FATE_DISPATCHED)
		offer(ooze, reply);
	else if (reply->fate == FATE_DROPPED)
		message_destroy(reply);
}

void receive_link_change(struct ooze *ooze)
{
	bool connected = ooze->socket_fd >= 0;
	struct ooze_message *message =
		message_create(connected ? OOZE_CONNECTED : OOZE_DISCONNECTED);

	if (!message)
		return;
	if (!connected)
		message_fail(message, ooze->loss.error, ooze->loss.message);
	offer(ooze, message);
}

static int check_memory(const struct ooze_message *message, struct problem *problem)
{
	if (message_is_out_of_memory(message))
		return problem_set(problem, -ECONNRESET, "out of memory");
	if (message_size(message) > MESSAGE_BYTES_MAX)
		return problem_set(problem, -EPROTO, "the daemon's reply has no end");
	return 0;
}

static int take_event(struct ooze *ooze, struct problem *problem)
{
	const struct words *words = &ooze->words;

	if (!ooze->handler)
		return 0;
	if (ooze->ready.count >= 2 * (size_t)MESSAGES_MAX)
		return problem_set(problem, -ECONNRESET, "too many events were never dispatched");

	struct ooze_message *event = message_create(OOZE_EVENT);
	if (!event)
		return problem_set(problem, -ECONNRESET, "out of memory");
	buffer_append_text(&event->text, words->items[1]);
	message_set_fields(event, words->items + 2, words->count - 2);

	int error = check_memory(event, problem);
	if (error)
		message_destroy(event);
	else
		offer(ooze, event);
	return error;
}

/* Gathers `visible=1,0` and `visible=1` as the one word `visible=1,0,1`. */
static void join_visible(struct ooze_message *reply, const struct words *words)
{
	static const char key[] = "visible=";

	for (size_t i = 1; i < words->count; i++) {
		if (strncmp(words->items[i], key, strlen(key)) != 0)
			continue;
		buffer_append_text(&reply->bytes, reply->bytes.length ? "," : key);
		buffer_append_text(&reply->bytes, words->items[i] + strlen(key));
	}
	if (reply->lines_left == 0 && reply->bytes.length && !reply->bytes.failed) {
		message_set_fields(reply, &reply->bytes.data, 1);
		buffer_finish(&reply->bytes);
	}
}

static int expect_bytes(struct ooze_message *reply, struct problem *problem)
{
	double size = ooze_fields_number(&reply->fields, "bytes", -1);

	if (size < 0 || size > MESSAGE_BYTES_MAX)
		return problem_set(problem, -EPROTO, "the daemon's snapshot has no sensible size");
	reply->bytes_left = (size_t)size;
	buffer_reserve(&reply->bytes, reply->bytes_left);
	return 0;
}

static int take_ok(struct ooze *ooze, struct ooze_message *reply, struct problem *problem)
{
	const struct words *words = &ooze->words;
	bool last = --reply->lines_left == 0;

	if (reply->result == 0 && reply->form == REPLY_JOINED)
		join_visible(reply, words);
	else if (reply->result == 0 && last)
		message_set_fields(reply, words->items + 1, words->count - 1);

	int error = last && reply->form == REPLY_BYTES ? expect_bytes(reply, problem) : 0;
	if (!error)
		error = check_memory(reply, problem);
	if (!error && last && reply->bytes_left == 0)
		receive_complete_reply(ooze);
	return error;
}

/* `text` is the code and then a sentence, which is not quoted. */
static int take_error(struct ooze *ooze, char *text, struct problem *problem)
{
	struct ooze_message *reply = ooze->awaited.first;
	char *sentence = text + strcspn(text, " ");

	if (*sentence)
		*sentence++ = '\0';
	int error = problem_set(problem, error_code_parse(text), "%s", sentence);
	if (!reply)
		return error; /* the daemon is turning the connection away */

	/* A commit's verdict says more than that of a line before it. */
	bool last = --reply->lines_left == 0;
	if (reply->result == 0 || (last && reply->form != REPLY_OF_PARTS))
		message_fail(reply, error, problem->message);
	if (last)
		receive_complete_reply(ooze);
	return 0;
}

static int take_line(struct ooze *ooze, char *line, size_t length, struct problem *problem)
{
	static const char error_prefix[] = "error ";
	struct ooze_message *reply = ooze->awaited.first;
	const struct words *words = &ooze->words;

	line[length] = '\0';
	if (strncmp(line, error_prefix, strlen(error_prefix)) == 0)
		return take_error(ooze, line + strlen(error_prefix), problem);
	if (words_split(&ooze->words, line, length, problem) < 0)
		return problem_set(problem, -EPROTO, "the daemon's reply: %s", problem->message);
	if (words->count == 0)
		return 0;

	const char *kind = words->items[0];
	if (reply && strcmp(kind, "ok") == 0)
		return take_ok(ooze, reply, problem);
	if (reply && strcmp(kind, "item") == 0) {
		if (reply->result == 0)
			message_add_item(reply, words->items + 1, words->count - 1);
		return check_memory(reply, problem);
	}
	if (words->count > 1 && strcmp(kind, "event") == 0)
		return take_event(ooze, problem);
	return problem_set(problem, -EPROTO, "the daemon sent an unexpected '%.64s'", kind);
}

static size_t take_bytes(struct ooze *ooze, const char *bytes, size_t size)
{
	struct ooze_message *reply = ooze->awaited.first;

	if (size > reply->bytes_left)
		size = reply->bytes_left;
	buffer_append(&reply->bytes, bytes, size);
	reply->bytes_left -= size;
	if (reply->bytes_left == 0)
		receive_complete_reply(ooze);
	return size;
}

int receive_input(struct ooze *ooze, struct problem *problem)
{
	char *at = ooze->input.data;
	char *end = at + ooze->input.length;

	for (size_t scanned = ooze->input_scanned; at < end; scanned = 0) {
		if (ooze->awaited.first && ooze->awaited.first->bytes_left > 0) {
			at += take_bytes(ooze, at, (size_t)(end - at));
			continue;
		}
		char *line_feed = memchr(at + scanned, '\n', (size_t)(end - at) - scanned);
		if (!line_feed)
			break;
		int error = take_line(ooze, at, (size_t)(line_feed - at), problem);
		if (error)
			return error;
		at = line_feed + 1;
	}

	buffer_consume(&ooze->input, (size_t)(at - ooze->input.data));
	ooze->input_scanned = ooze->input.length;
	if (ooze->input.length > LINE_BYTES_MAX)
		return problem_set(problem, -EPROTO, "the daemon's line has no end");
	return 0;
}
