#include "daemon/server/session.h"

#include "daemon/core/client.h"
#include "daemon/handle.h"
#include "daemon/log.h"
#include "daemon/server/connection.h"
#include "daemon/server/reader.h"

enum {
	OVERFLOW_MS = 1000,
	STALL_MS = 2000, /* for which a watcher may read nothing, once its output is full */
	LOOK_AHEAD_BYTES = 1024,
};

struct session {
	uv_timer_t timer; /* for those two times; first, since closing it frees the session */
	TAILQ_ENTRY(session) link;
	struct sessions *sessions;
	struct connection connection;
	struct reader reader;
	struct client client;
	bool is_overflow;
};

static void session_close(struct session *session)
{
	TAILQ_REMOVE(&session->sessions->list, session, link);
	session->sessions->count--;
	session->sessions->overflow_count -= session->is_overflow;
	reader_finish(&session->reader);
	connection_finish(&session->connection);
	client_finish(&session->client);
	handle_destroy(&session->timer);
}

static void refuse_overflow(struct session *session)
{
	connection_flush(&session->connection);
	connection_refuse(session->connection.fd, SESSIONS_FULL);
	connection_abandon(&session->connection);
}

/* Returns how many bytes of the input it has used. The client must be idle. */
static size_t take_input(struct session *session)
{
	struct connection *connection = &session->connection;
	struct batch *batch;

	if (connection->is_hungry)
		return 0;

	size_t available = connection->input.length - connection->input_start;
	size_t used = reader_take(&session->reader,
				  available ? connection->input.data + connection->input_start : "",
				  available, connection->input_ended, &batch);

	connection->input_start += used;
	connection->is_hungry = used == 0 || used == available;
	if (batch)
		client_submit(&session->client, batch);
	if (session->is_overflow &&
	    (session->client.state == CLIENT_QUEUED || session->reader.open)) {
		client_cancel(&session->client);
		refuse_overflow(session);
	}
	return used;
}

static bool has_room_for_replies(const struct session *session)
{
	const struct connection *connection = &session->connection;
	size_t unread = connection_unread(connection);

	return unread < CONNECTION_SMALL_BYTES ||
	       (unread < LIMIT_UNREAD_BYTES &&
		memory_fits(MEMORY_BULK, connection->output.capacity));
}

static bool can_take_input(const struct session *session)
{
	return session->client.state == CLIENT_IDLE && !session->connection.is_hungry &&
	       has_room_for_replies(session);
}

/* A question in progress may hold what others need, so it goes on whatever is unread. */
static bool can_work(const struct session *session)
{
	return session->client.state == CLIENT_STEPPING ||
	       (client_has_work(&session->client) && has_room_for_replies(session));
}

/* Parses a short next request without waiting for a turn, since one that is durable needs none. */
static void look_ahead(struct session *session)
{
	const struct connection *connection = &session->connection;
	size_t available = connection->input.length - connection->input_start;

	if (available == 0 || session->client.caller.is_draw_client ||
	    session->client.services->queue.stopped)
		return;

	const char *start = connection->input.data + connection->input_start;
	const char *end =
		memrchr(start, '\n', available < LOOK_AHEAD_BYTES ? available : LOOK_AHEAD_BYTES);
	for (size_t used = 0; end && start + used <= end && can_take_input(session);)
		used += take_input(session);
}

static bool is_finished(const struct session *session)
{
	const struct connection *connection = &session->connection;

	if (!connection->input_ended || !connection->is_hungry ||
	    session->client.state != CLIENT_IDLE)
		return false;
	return connection->is_gone ||
	       (connection_unread(connection) == 0 && session->client.watcher.patterns.length == 0);
}

static void drop_watcher(struct session *session, const char *why)
{
	if (!session->connection.is_gone)
		log_warning("client: a watcher %s, and is dropped", why);
	connection_abandon(&session->connection);
}

static void on_timer(uv_timer_t *timer)
{
	struct session *session = timer->data;

	if (session->is_overflow) {
		connection_receive(&session->connection);
		look_ahead(session);
		if (session->client.state == CLIENT_IDLE && !session->connection.is_gone)
			refuse_overflow(session);
	} else if (!connection_flush(&session->connection)) {
		drop_watcher(session, "is far behind and has read nothing for 2 s");
	}
	worker_schedule(&session->client.worker);
}

static void start_timer(struct session *session, uint64_t wait_ms)
{
	uv_update_time(session->timer.loop);
	uv_timer_start(&session->timer, on_timer, wait_ms, 0);
}

static void flush(struct session *session)
{
	struct client *client = &session->client;
	bool has_read = connection_flush(&session->connection);

	if (session->connection.is_gone && !client->is_gone) {
		client->is_gone = true;
		client_wake(client);
	}
	if (session->is_overflow)
		return;
	if (!events_wait_for(&client->services->events, &client->watcher) ||
	    has_room_for_replies(session))
		uv_timer_stop(&session->timer);
	else if (has_read || !uv_is_active((uv_handle_t *)&session->timer))
		start_timer(session, STALL_MS);
}

/*
 * A client that has been woken also makes the request that it waited to make, so those who wait for
 * one timer get it in order of coming.
 */
static bool work(void *data, int64_t until_ns)
{
	struct session *session = data;
	struct client *client = &session->client;

	if (client->watcher.has_lost)
		drop_watcher(session, "is further behind than the memory budget allows");
	for (bool goes_on = true; goes_on;) {
		bool was_woken = client->state == CLIENT_STEPPING;

		if (!client_has_work(client) && can_take_input(session))
			take_input(session);
		else if (!can_work(session))
			break;
		if (can_work(session))
			client_work(client);
		if (client->is_dropped)
			connection_abandon(&session->connection);
		goes_on = client->state != CLIENT_STEPPING &&
			  (can_work(session) || can_take_input(session)) &&
			  (was_woken || clock_now_ns() < until_ns);
	}
	flush(session);
	if (is_finished(session)) {
		session_close(session);
		return false;
	}
	return can_work(session) || can_take_input(session);
}

/* Callers that have left would otherwise wait for a turn behind newcomers, and take every place. */
static void on_ready(void *data)
{
	struct session *session = data;
	struct connection *connection = &session->connection;

	look_ahead(session);
	if (connection->input_ended && connection->input_start == connection->input.length &&
	    !client_has_work(&session->client) && session->client.state == CLIENT_IDLE) {
		if (work(session, 0))
			worker_schedule(&session->client.worker);
		return;
	}
	if (session->client.worker.is_ready)
		flush(session);
	worker_run(&session->client.worker);
}

static void on_stored(void *data)
{
	struct session *session = data;

	if (session->is_overflow)
		start_timer(session, OVERFLOW_MS);
	look_ahead(session);
	flush(session);
	if (can_work(session) || can_take_input(session) || is_finished(session))
		worker_schedule(&session->client.worker);
}

int session_start(struct sessions *sessions, struct services *services, int fd, bool is_draw_client,
		  bool overflow)
{
	struct session *session = memory_new(sizeof(*session));
	uv_loop_t *loop = services->queue.idle->loop;
	int error = connection_init(&session->connection, loop, fd, on_ready, session);

	if (error) {
		free(session);
		return error;
	}
	session->client = (struct client){
		.services = services,
		.caller = caller_of_socket(fd, is_draw_client),
		.worker = {.work = work, .data = session},
		.output = &session->connection.output,
		.stored = on_stored,
		.received_fd = &session->connection.received_fd,
	};
	client_init(&session->client);
	session->reader =
		(struct reader){&session->client.caller, .replies = &session->connection.output,
				.last_error = &session->client.last_error};
	uv_timer_init(loop, &session->timer);
	session->timer.data = session;
	session->is_overflow = overflow;
	if (overflow)
		start_timer(session, OVERFLOW_MS);

	session->sessions = sessions;
	TAILQ_INSERT_TAIL(&sessions->list, session, link);
	sessions->count++;
	sessions->overflow_count += overflow;
	return 0;
}

bool sessions_evict(struct sessions *sessions)
{
	struct session *session;

	TAILQ_FOREACH(session, &sessions->list, link) {
		if (!session->is_overflow)
			continue;
		connection_receive(&session->connection);
		look_ahead(session);
		if (session->client.state != CLIENT_IDLE)
			continue;
		if (!session->connection.is_gone)
			refuse_overflow(session);
		session_close(session);
		return true;
	}
	return false;
}

void sessions_finish(struct sessions *sessions)
{
	while (!TAILQ_EMPTY(&sessions->list))
		session_close(TAILQ_FIRST(&sessions->list));
}
