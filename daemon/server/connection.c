#include "daemon/server/connection.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/fd-passing.h"
#include "daemon/handle.h"
#include "daemon/log.h"
#include "daemon/memory.h"

enum {
	READ_BYTES = 65536,
	USUAL_BUFFER_BYTES = 16384, /* a larger buffer is given back once it is empty */
	TURN_NS = 500000,
	ROUND_NS = 2000000, /* of turns, before the loop sees to the disk, input and newcomers */
	HEAD_START_NS = 5000000, /* what one that has been quiet has on the busy ones */
	STALL_MS = 2000,
	SPARE_MS = 1000,
	BACKLOG_MAX_BYTES = 64 << 20,
};

static char scratch[READ_BYTES];

static void take_turn(struct connection *connection);

static void leave(struct connection_list *list, const struct connection *connection)
{
	size_t kept = 0;

	for (size_t i = 0; i < list->count; i++)
		if (list->items[i] != connection)
			list->items[kept++] = list->items[i];
	list->count = kept;
}

static struct connection *next_in_turn(const struct connection_list *list)
{
	struct connection *least = list->items[0];

	for (size_t i = 0; i < list->count; i++) {
		if (list->items[i]->has_coin)
			return list->items[i];
		if (list->items[i]->used_ns < least->used_ns)
			least = list->items[i];
	}
	return least;
}

static void on_turns(uv_idle_t *turns)
{
	struct connections *connections = turns->data;

	connections->round_ns = connections->woken_ns = 0;
	for (size_t left = connections->ready.count;
	     left > 0 && connections->ready.count > 0 && connections->round_ns < ROUND_NS; left--) {
		struct connection *connection = next_in_turn(&connections->ready);

		leave(&connections->ready, connection);
		take_turn(connection); /* if that closes it, it is freed only later */
		if (connection->state == CONNECTION_QUEUED)
			break; /* its write begins when the loop goes on */
	}
	if (connections->ready.count == 0) {
		connections->round_ns = 0;
		uv_idle_stop(turns);
	}
}

static void set_ready(struct connection *connection)
{
	struct connections *connections = connection->connections;

	if (connection->ready || connections->stopped)
		return;
	connection->ready = true;
	connection->used_ns = MAX(connection->used_ns,
				  connections->served_ns - HEAD_START_NS + connection->recent_ns);
	connections->ready.items[connections->ready.count++] = connection;
	uv_idle_start(connections->turns, on_turns);
}

static void look_for_coin(struct connection *connection)
{
	connection->has_coin = connection->input_start < connection->input.length &&
			       connection->connections->listener->has_coin(connection->data);
}

static void end_sleep(struct connection *connection)
{
	if (connection->state == CONNECTION_SLEEPING)
		connection->state = CONNECTION_STEPPING;
}

void connection_wake(struct connection *connection)
{
	struct connections *connections = connection->connections;

	connection->woken = true;
	end_sleep(connection);

	/* Those who wait for one timer get it in order of coming, however busy each has been. */
	if (connection->ready && connection != connections->current) {
		leave(&connections->ready, connection);
		connection->ready = false;
	}
	set_ready(connection);
	connections->woken_ns = MAX(connections->woken_ns, connection->used_ns);
	connection->used_ns = connections->woken_ns;
}

static void on_timeout(uv_timer_t *timer)
{
	struct connection *connection = timer->data;

	connection->timed_out = true;
	connection_wake(connection);
}

void connection_set_timeout(struct connection *connection, int64_t timeout_ns)
{
	uv_update_time(connection->timeout.loop);
	uv_timer_start(&connection->timeout, on_timeout, (uint64_t)(timeout_ns / NS_PER_MS) + 1, 0);
}

static void empty_buffer(struct buffer *buffer)
{
	if (buffer->capacity > USUAL_BUFFER_BYTES)
		buffer_finish(buffer);
	buffer_truncate(buffer, 0);
}

static size_t connection_unread(const struct connection *connection)
{
	return connection->output.length - connection->output_start;
}

static void discard_output(struct connection *connection)
{
	empty_buffer(&connection->output);
	connection->output_start = 0;
}

static void mark_gone(struct connection *connection)
{
	connection->gone = true;
	end_sleep(connection);
	discard_output(connection);
}

void connection_abandon(struct connection *connection)
{
	mark_gone(connection);
	connection->input_ended = true;
	connection->input_start = connection->input.length;
	set_ready(connection);
}

static void flush(struct connection *connection)
{
	while (connection_unread(connection) > 0) {
		ssize_t sent =
			send(connection->fd, connection->output.data + connection->output_start,
			     connection_unread(connection), MSG_NOSIGNAL);
		if (sent < 0 && errno != EAGAIN && errno != EINTR)
			mark_gone(connection);
		if (sent < 0)
			break;
		connection->output_start += (size_t)sent;
		connection->has_read = true;
	}

	size_t unread = connection_unread(connection);
	if (connection->unread_event_bytes > unread)
		connection->unread_event_bytes = unread;
	if (unread == 0) {
		discard_output(connection);
	} else if (connection->output_start > unread) {
		buffer_consume(&connection->output, connection->output_start);
		connection->output_start = 0;
	}
}

static void queue(struct connection *connection, const struct buffer *bytes)
{
	if (connection->gone)
		return;
	buffer_append(&connection->output, bytes->data, bytes->length);
	if (connection->output.failed)
		connection_abandon(connection);
}

void connection_answer(struct connection *connection, struct buffer *reply)
{
	bool awaited_disk = connection->state == CONNECTION_QUEUED &&
			    connection != connection->connections->current;

	if (connection->output.length == 0 && !connection->gone) {
		struct buffer spare = connection->output;
		connection->output = *reply;
		*reply = spare;
	} else {
		queue(connection, reply);
	}
	empty_buffer(reply);
	connection->state = CONNECTION_IDLE;
	connection->timed_out = false;
	uv_timer_stop(&connection->timeout);
	if (connection->spare)
		connection_set_timeout(connection, SPARE_MS * NS_PER_MS);
	set_ready(connection);

	/* It is usually a coin's reply, which should not wait for a turn as well. */
	if (awaited_disk) {
		flush(connection);
		look_for_coin(connection);
	}
}

static void drop_watcher(struct connection *connection, const char *why)
{
	log_warning("client: a watcher %s, and is dropped", why);
	connection_abandon(connection);
}

static void on_stall(uv_timer_t *stall)
{
	struct connection *connection = stall->data;

	flush(connection);
	if (connection->unread_event_bytes <= LIMIT_UNREAD_BYTES)
		uv_timer_stop(stall);
	else if (!connection->has_read)
		drop_watcher(connection, "left 1 MiB of events unread for 2 s");
	connection->has_read = false;
	set_ready(connection);
}

/* One request can make more events than anyone could read meanwhile, so a backlog is no fault. */
static bool has_room_for_event(const struct connection *connection, size_t size)
{
	const struct buffer *output = &connection->output;

	if (connection->unread_event_bytes + size <= CONNECTION_SMALL_BYTES)
		return true;
	return connection->unread_event_bytes < MIN(memory_budget() / 8, BACKLOG_MAX_BYTES) &&
	       (output->length + size < output->capacity ||
		memory_fits(MEMORY_EVENTS, output->capacity));
}

static void charge_buffers(struct connection *connection)
{
	memory_recharge(&connection->charged_bytes,
			connection->input.capacity + connection->output.capacity);
}

void connection_notify(struct connection *connection, const struct buffer *line)
{
	if (!has_room_for_event(connection, line->length))
		flush(connection);
	if (connection->gone)
		return;
	if (!has_room_for_event(connection, line->length)) {
		drop_watcher(connection, "is further behind than the memory budget allows");
		return;
	}
	connection->unread_event_bytes += line->length;
	queue(connection, line);
	charge_buffers(connection);
	set_ready(connection);
	if (connection->unread_event_bytes > LIMIT_UNREAD_BYTES &&
	    !uv_is_active((uv_handle_t *)&connection->stall)) {
		flush(connection);
		connection->has_read = false;
		uv_update_time(connection->stall.loop);
		uv_timer_start(&connection->stall, on_stall, STALL_MS, STALL_MS);
	}
}

void connection_turn_away(struct connection *connection)
{
	log_warning("a connection is refused: " CONNECTIONS_FULL);
	buffer_append_text(&connection->output, "error limit " CONNECTIONS_FULL "\n");
	flush(connection);

	/* Closing with input unread would turn the client's end of file into a reset. */
	shutdown(connection->fd, SHUT_RD);
	recv(connection->fd, scratch, sizeof(scratch), MSG_DONTWAIT);
	connection_abandon(connection);
}

void connection_reserve_input(struct connection *connection, size_t size)
{
	buffer_consume(&connection->input, connection->input_start);
	connection->input_start = 0;
	if (!buffer_reserve(&connection->input, size - connection->input.length))
		connection_abandon(connection);
}

static void receive(struct connection *connection)
{
	size_t size = memory_fits(MEMORY_BULK, READ_BYTES) ? READ_BYTES : CONNECTION_SMALL_BYTES;
	size_t reserved = connection->input.capacity - connection->input.length;

	/* The room for an image is exact, and must not be doubled for what follows it. */
	if (connection->input.capacity > 4 * LIMIT_LINE_BYTES && reserved > 1)
		size = MIN(READ_BYTES, reserved - 1);

	ssize_t got = receive_with_fd(connection->fd, scratch, size, &connection->received_fd);
	if (got < 0 && (errno == EAGAIN || errno == EINTR))
		return;
	connection->hungry = false;
	connection->recent_ns /= 2;
	if (got <= 0) {
		connection->input_ended = true;
		return;
	}
	buffer_consume(&connection->input, connection->input_start);
	connection->input_start = 0;
	buffer_append(&connection->input, scratch, (size_t)got);
	if (connection->input.failed)
		connection_abandon(connection);
}

static bool wants_input(const struct connection *connection)
{
	return connection->hungry && !connection->input_ended;
}

static void on_poll(uv_poll_t *poll, int status, int events)
{
	struct connection *connection = poll->data;
	const struct connections *connections = connection->connections;

	/* libuv stops polling after an error. What the client sent before it can still be read. */
	if (status < 0)
		connection->polled = 0;
	if (status < 0 || events & UV_PRIORITIZED)
		mark_gone(connection);
	bool reads = wants_input(connection) && (events & UV_READABLE || connection->gone);
	if (reads)
		receive(connection);

	/* Callers that have left would otherwise pile up behind newcomers, and take every place. */
	bool has_left = connection->input_ended &&
			connection->input_start == connection->input.length &&
			connection->state == CONNECTION_IDLE;
	if (!connection->ready &&
	    (connections->round_ns < ROUND_NS || connections->stopped || has_left)) {
		take_turn(connection);
		return;
	}
	set_ready(connection);
	if (reads)
		look_for_coin(connection);
}

/*
 * A client that has only shut down its sending side may still be waiting or watching. Asking for
 * UV_PRIORITIZED, which no client has a use for, is how libuv reports a full hang-up by itself.
 */
static void update_polling(struct connection *connection)
{
	int events = connection_unread(connection) > 0 ? UV_WRITABLE : 0;

	if (wants_input(connection))
		events |= UV_READABLE;
	else if (!connection->gone)
		events |= UV_PRIORITIZED;
	if (events == connection->polled)
		return;
	connection->polled = events;
	uv_poll_start(&connection->poll, events, on_poll);
}

static bool is_finished(const struct connection *connection)
{
	if (!connection->input_ended || !connection->hungry || connection->state != CONNECTION_IDLE)
		return false;
	return connection->gone || (connection_unread(connection) == 0 && !connection->watching);
}

static bool may_work(const struct connection *connection)
{
	size_t unread = connection_unread(connection);

	if (connection->connections->stopped)
		return false;

	/* A request in progress may hold what others need, so it always goes on. */
	if (unread < CONNECTION_SMALL_BYTES || connection->state == CONNECTION_STEPPING)
		return true;
	return unread < LIMIT_UNREAD_BYTES && memory_fits(MEMORY_BULK, connection->output.capacity);
}

static void on_handle_closed(uv_handle_t *handle)
{
	struct connection *connection = handle->data;

	if (--connection->open_handles == 0)
		free(connection);
}

static void connection_close(struct connection *connection)
{
	flush(connection);
	leave(&connection->connections->all, connection);
	leave(&connection->connections->ready, connection);
	connection->connections->listener->closed(connection->data);
	uv_close((uv_handle_t *)&connection->poll, on_handle_closed);
	uv_close((uv_handle_t *)&connection->timeout, on_handle_closed);
	uv_close((uv_handle_t *)&connection->stall, on_handle_closed);
	close(connection->fd);
	if (connection->received_fd >= 0)
		close(connection->received_fd);
	buffer_finish(&connection->input);
	buffer_finish(&connection->output);
	charge_buffers(connection);
}

static void charge(struct connection *connection, int64_t spent_ns)
{
	struct connections *connections = connection->connections;

	connection->used_ns += spent_ns;
	connection->recent_ns = MIN(connection->recent_ns + spent_ns, HEAD_START_NS);
	connections->round_ns += spent_ns;
	connections->served_ns += spent_ns / (int64_t)(connections->ready.count + 1);
}

/* Makes some of its requests, sends what it can, and may close it. */
static void take_turn(struct connection *connection)
{
	uint64_t start_ns = uv_hrtime();
	bool more = true;

	/* While this is set, nothing that happens in the turn schedules another. */
	connection->ready = true;
	connection->has_coin = false;
	connection->connections->current = connection;
	while (may_work(connection) && more) {
		bool woken = connection->woken;

		connection->woken = false;
		more = connection->connections->listener->work(connection->data);
		if (more && (connection->state != CONNECTION_IDLE ||
			     (!woken && uv_hrtime() >= start_ns + TURN_NS)))
			break;
	}
	flush(connection);
	if (connection->input_start == connection->input.length) {
		empty_buffer(&connection->input);
		connection->input_start = 0;
	}

	charge_buffers(connection);
	charge(connection, (int64_t)(uv_hrtime() - start_ns));
	connection->ready = false;
	connection->connections->current = NULL;
	if (is_finished(connection)) {
		connection_close(connection);
		return;
	}
	if (may_work(connection) && (more || connection->state == CONNECTION_STEPPING))
		set_ready(connection);
	update_polling(connection);
}

struct connection *connection_create(struct connections *connections, int fd, bool spare)
{
	struct connection *connection = memory_new(sizeof(*connection));

	if (uv_poll_init(connections->turns->loop, &connection->poll, fd) < 0) {
		free(connection);
		return NULL;
	}
	uv_timer_init(connections->turns->loop, &connection->timeout);
	connection->poll.data = connection;
	connection->timeout.data = connection;
	uv_timer_init(connections->turns->loop, &connection->stall);
	connection->stall.data = connection;
	connection->open_handles = 3;
	connection->spare = spare;
	if (spare)
		connection_set_timeout(connection, SPARE_MS * NS_PER_MS);
	connection->connections = connections;
	connections->all.items[connections->all.count++] = connection;
	connection->fd = fd;
	connection->received_fd = -1;
	connection->hungry = true;
	update_polling(connection);
	return connection;
}

void connections_init(struct connections *connections, uv_loop_t *loop,
		      const struct connection_listener *listener)
{
	*connections = (struct connections){listener, .turns = memory_new(sizeof(uv_idle_t))};
	uv_idle_init(loop, connections->turns);
	connections->turns->data = connections;
}

void connections_stop(struct connections *connections)
{
	connections->stopped = true;
	uv_idle_stop(connections->turns);
}

void connections_finish(struct connections *connections)
{
	while (connections->all.count > 0)
		connection_close(connections->all.items[0]);
	handle_destroy(connections->turns);
}

size_t connections_unread(const struct connections *connections)
{
	size_t unread = 0;

	for (size_t i = 0; i < connections->all.count; i++)
		unread += connection_unread(connections->all.items[i]);
	return unread;
}

bool connection_has_request(const struct connection *connection, const char *words)
{
	if (connection->state != CONNECTION_IDLE || !may_work(connection))
		return false;
	if (!connection->hungry && connection->input_start < connection->input.length)
		return strcasestr(connection->input.data + connection->input_start, words) != NULL;

	char next[1024] = "";
	return recv(connection->fd, next, sizeof(next) - 1, MSG_PEEK | MSG_DONTWAIT) > 0 &&
	       strcasestr(next, words);
}

size_t connections_count_spares(const struct connections *connections)
{
	size_t count = 0;

	for (size_t i = 0; i < connections->all.count; i++)
		count += connections->all.items[i]->spare;
	return count;
}

bool connections_oust_spare(struct connections *connections)
{
	for (size_t i = 0; i < connections->all.count; i++) {
		struct connection *connection = connections->all.items[i];

		if (!connection->spare || connection->state != CONNECTION_IDLE ||
		    connection_has_request(connection, CONNECTION_COIN))
			continue;
		connection_turn_away(connection);
		connection_close(connection);
		return true;
	}
	return false;
}
