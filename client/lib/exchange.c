/* Sending a request, and then waiting for its reply or handing out a ticket for it. */
#include <limits.h>

#include "client/lib/internal.h"

#define BACKLOG_BYTES_MAX 1048576

static int refuse_unconnected(struct ooze *ooze)
{
	return problem_set(&ooze->problem, -ENOTCONN, "%s", ooze->loss.message);
}

static int refuse_silence(struct ooze *ooze)
{
	return problem_set(&ooze->problem, -ETIMEDOUT, "the daemon at %s was silent for %d ms",
			   ooze->address.sun_path, ooze->timeout_ms);
}

int exchange_await_link(struct ooze *ooze)
{
	/* A restart that happened while the caller was idle must not cost it a request. */
	if (ooze->flags & OOZE_RECONNECT)
		for (int i = 0; i < 64 && link_read(ooze); i++)
			continue;
	if (ooze->socket_fd >= 0)
		return 0;
	if (ooze->retry_ns == NEVER)
		return refuse_unconnected(ooze);

	int64_t deadline_ns = clock_deadline_ns(ooze->timeout_ms);
	int error = link_open(ooze);
	while (error == -EAGAIN && link_wait(ooze, deadline_ns) != -ETIMEDOUT)
		error = link_open(ooze);
	return error ? refuse_unconnected(ooze) : 0;
}

static bool is_full(const struct ooze *ooze)
{
	return link_backlog(ooze) >= BACKLOG_BYTES_MAX ||
	       ooze->awaited.count + ooze->ready.count >= MESSAGES_MAX;
}

static int check_room(struct ooze *ooze)
{
	if (is_full(ooze)) {
		link_write(ooze);
		link_read(ooze);
	}
	if (ooze->socket_fd < 0)
		return refuse_unconnected(ooze);
	if (is_full(ooze))
		return problem_set(&ooze->problem, -EAGAIN, "too many requests are waiting");
	return 0;
}

static struct ooze_message *enqueue(struct ooze *ooze, const struct exchange *exchange,
				    enum reply_fate fate)
{
	struct ooze_message *reply = message_create(OOZE_REPLY);

	if (reply)
		buffer_append(&ooze->output, exchange->text->data, exchange->text->length);
	if (!reply || ooze->output.failed) {
		buffer_truncate(&ooze->output, ooze->output.length);
		message_destroy(reply);
		problem_set(&ooze->problem, -ENOMEM, "out of memory");
		return NULL;
	}
	reply->form = exchange->form;
	reply->fate = fate;
	reply->lines_left = exchange->requests;
	message_queue_push(&ooze->awaited, reply);
	return reply;
}

static int send_with_ticket(struct ooze *ooze, const struct exchange *exchange)
{
	int error = check_room(ooze);
	if (error)
		return error;

	/* A backlog means a full socket, which is not worth a system call for each request. */
	bool congested = link_backlog(ooze) > 0;
	struct ooze_message *reply = enqueue(ooze, exchange, FATE_DISPATCHED);
	if (!reply)
		return -ENOMEM;
	ooze->last_ticket = ooze->last_ticket % INT_MAX + 1;
	reply->ticket = ooze->last_ticket;
	if (!congested)
		link_write(ooze);
	return ooze->last_ticket;
}

/* Moves bytes both ways until `reply` is complete or, if that is NULL, all are written. */
static int pump(struct ooze *ooze, const struct ooze_message *reply, int64_t patience_ns)
{
	int64_t deadline_ns = 0;

	link_write(ooze);
	for (bool moved = true; reply ? !reply->complete : link_backlog(ooze) > 0;) {
		if (moved)
			deadline_ns = clock_deadline_ns(ooze->timeout_ms);
		if (moved && __builtin_add_overflow(deadline_ns, patience_ns, &deadline_ns))
			deadline_ns = NEVER;
		if (link_wait(ooze, deadline_ns) == -ETIMEDOUT)
			return refuse_silence(ooze);
		moved = link_write(ooze);
		moved |= link_read(ooze);
	}
	return 0;
}

static int send_and_wait(struct ooze *ooze, const struct exchange *exchange, int fd)
{
	message_destroy(ooze->reply);
	ooze->reply = NULL;

	int error = exchange_await_link(ooze);
	if (!error)
		error = pump(ooze, NULL, 0);
	if (!error)
		error = check_room(ooze);
	if (error)
		return error;

	struct ooze_message *reply = enqueue(ooze, exchange, FATE_COLLECTED);
	if (!reply)
		return -ENOMEM;
	ooze->attached_fd = fd;
	error = pump(ooze, reply, exchange->patience_ns);
	ooze->attached_fd = -1;
	if (error) {
		/* The connection is kept, with its holds; the late reply will go nowhere. */
		reply->fate = FATE_DROPPED;
		return error;
	}

	ooze->reply = reply;
	if (reply->result < 0)
		problem_set(&ooze->problem, reply->result, "%s", ooze_message_text(reply));
	return reply->result;
}

int exchange_run(struct ooze *ooze, const struct exchange *exchange)
{
	int result = ooze->flags & OOZE_NONBLOCK ? send_with_ticket(ooze, exchange)
						 : send_and_wait(ooze, exchange, -1);

	poller_update(ooze);
	return result;
}

int ooze_request_with_fd(struct ooze *ooze, const char *line, int fd)
{
	struct buffer text = {0};

	buffer_printf(&text, "%s\n", line);
	if (text.failed) {
		buffer_finish(&text);
		return problem_set(&ooze->problem, -ENOMEM, "out of memory");
	}

	int result = send_and_wait(ooze, &(struct exchange){.text = &text, .requests = 1}, fd);
	buffer_finish(&text);
	poller_update(ooze);
	return result;
}
