/* The caller's side of a frame loop. */
#include "client/lib/internal.h"

void ooze_set_handler(struct ooze *ooze, ooze_handler *handler, void *data)
{
	if (!ooze)
		return;

	bool first = !ooze->handler;
	ooze->handler = handler;
	ooze->handler_data = data;
	if (first && ooze->socket_fd >= 0)
		receive_link_change(ooze);
	poller_update(ooze);
}

static void move_bytes(struct ooze *ooze)
{
	if (ooze->retry_ns != NEVER && clock_now_ns() >= ooze->retry_ns)
		link_open(ooze);
	link_write(ooze);
	link_read(ooze);
}

/* Whatever the handler's own calls add to the queue is left for the next time. */
static int deliver(struct ooze *ooze)
{
	size_t due = ooze->ready.count;
	size_t count = 0;

	for (; count < due && ooze->ready.first; count++) {
		struct ooze_message *message = message_queue_pop(&ooze->ready);
		if (ooze->handler)
			ooze->handler(ooze->handler_data, message);
		message_destroy(message);
	}
	poller_update(ooze);
	return (int)count;
}

static bool is_lost_for_good(const struct ooze *ooze)
{
	return ooze->socket_fd < 0 && ooze->retry_ns == NEVER;
}

int ooze_dispatch(struct ooze *ooze, int timeout_ms)
{
	if (!ooze)
		return -EINVAL;

	int64_t deadline_ns = clock_deadline_ns(timeout_ms);
	do
		move_bytes(ooze);
	while (!ooze->ready.first && !is_lost_for_good(ooze) && clock_now_ns() < deadline_ns &&
	       link_wait(ooze, deadline_ns) == 0);

	int count = deliver(ooze);
	if (count == 0 && is_lost_for_good(ooze))
		return problem_set(&ooze->problem, -ENOTCONN, "%s", ooze->loss.message);
	return count;
}

int ooze_sync(struct ooze *ooze, int timeout_ms)
{
	if (!ooze)
		return -EINVAL;

	for (int64_t deadline_ns = clock_deadline_ns(timeout_ms);;) {
		move_bytes(ooze);
		deliver(ooze);
		if (!ooze->awaited.first && !ooze->ready.first)
			return 0;
		if (clock_now_ns() >= deadline_ns)
			return problem_set(&ooze->problem, -ETIMEDOUT,
					   "the daemon did not answer in %d ms", timeout_ms);
		if (!ooze->ready.first)
			link_wait(ooze, deadline_ns);
	}
}
