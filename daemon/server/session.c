#include "daemon/server/session.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/memory.h"
#include "daemon/scene/timer/timers.h"
#include "daemon/server/draw-access.h"
#include "daemon/server/requests/fonts.h"

/*
 * Limits on a socket's connections together, so that 256 of them cannot exhaust a small machine:
 * for open batches and images on their way, and for unread replies, of which one may be larger by
 * itself.
 */
#define SERVER_QUEUED_BYTES ((size_t)64 << 20)
#define SERVER_UNREAD_BYTES ((size_t)128 << 20)

#define COIN_SEARCH_BYTES 256

/* Images that no batch could hold are counted apart, so that one on its way refuses no batch. */
#define SERVER_LARGE_IMAGE_BYTES                                                                   \
	((size_t)LIMIT_IMAGE_SIDE * LIMIT_IMAGE_SIDE * 4 + LIMIT_LINE_BYTES + 2)

/* A long batch that gives way is tried again, after a pause that grows. */
enum {
	POLITE_TRIES = 3, /* these give way to anyone, and the rest only to coins */
	BATCH_TRIES = 8,
	RETRY_MS = 10,
};

struct session {
	struct sessions *sessions;
	struct connection *connection;
	uint64_t client;
	struct caller caller;
	bool awaits_fonts; /* it sleeps, and then takes the same line again */
	int batch_tries;   /* those that gave way; it sleeps, and then makes the next */
	bool skipping_line;
	size_t skipping_bytes;
	bool payload_reserved; /* the input has had room for it since the line came */
	size_t awaited_bytes;  /* a line and its payload, counted in the sessions' bytes */
	struct parsed_line parsed;
	struct batch batch;
	size_t charged_bytes; /* to the memory budget, for the batch and the reply */
	struct call call;
	struct buffer reply;
	struct subscription subscription;
};

/* A line, and what is known of it before it is parsed in full. */
struct line {
	const char *text;
	size_t length;
	size_t size; /* with its ending */
	size_t payload_size;
	const struct request_spec *spec; /* NULL if `problem` says why it has none */
	struct problem *problem;
};

static void refuse(struct session *session, const struct problem *problem)
{
	if (session->batch.begun)
		batch_spoil(&session->batch, problem);
	reply_error(&session->reply, problem);
	connection_answer(session->connection, &session->reply);
}

static void forget_batch(struct session *session)
{
	session->sessions->queued_bytes -= session->batch.bytes;
	batch_finish(&session->batch);
}

static void end_steps(struct call *call)
{
	if (call->finish)
		call->finish(call->data);
	call->finish = NULL;
}

static bool fits(const struct session *session, enum memory_use use, size_t bytes)
{
	return memory_fits(memory_use_by(use, session->caller.draws_only), bytes);
}

static bool crowds_out_others(const struct session *session)
{
	if (session->reply.length <= LIMIT_UNREAD_BYTES)
		return false;

	size_t unread = connections_unread(session->sessions->connections);
	return unread > SERVER_UNREAD_BYTES / 2 &&
	       unread + session->reply.length > SERVER_UNREAD_BYTES;
}

/* Acts on what a handler or a step returned. */
static void proceed(struct session *session, int result)
{
	if (result > 0) {
		session->connection->state =
			result == CALL_WAIT ? CONNECTION_SLEEPING : CONNECTION_STEPPING;
		return;
	}
	end_steps(&session->call);
	if (result == 0 && crowds_out_others(session))
		result = problem_set(&session->call.problem, -E2BIG,
				     "clients have left too many large replies unread");
	if (result == 0 && session->reply.length > CONNECTION_SMALL_BYTES &&
	    !fits(session, MEMORY_BULK, 0))
		result = memory_refuse(&session->call.problem);
	if (result && session->reply.capacity > CONNECTION_SMALL_BYTES)
		buffer_finish(&session->reply);
	call_conclude(&session->call, result);
	connection_answer(session->connection, &session->reply);
}

static void ask(struct session *session)
{
	struct call *call = &session->call;

	call_init(call, session->sessions->services, session->client, &session->reply);
	call->caller = &session->caller;
	call->connection = session->connection;
	call->subscription = &session->subscription;
	call->request = &session->parsed.request;

	int result = parsed_line_parse(&session->parsed, &call->problem);
	session->batch.begun = result == 0 && call->request->id == REQUEST_BEGIN;
	proceed(session, result ? result : draw_access_handle(call));
}

static bool takes_money(const struct scene *scene)
{
	FOR_EACH_OBJECT(const struct timer, timer, timers_table(scene))
		if (timer->options.persist)
			return true;
	return false;
}

static void apply_batch(struct session *session)
{
	struct batch *batch = &session->batch;
	struct ledger *ledger = session->sessions->ledger;

	session->sessions->queued_bytes -= batch->bytes;
	batch->client = session->client;
	batch->caller = session->caller;
	batch->may_retry = ++session->batch_tries < BATCH_TRIES;
	batch->only_for_coins = session->batch_tries > POLITE_TRIES;
	batch->asker =
		batch->only_for_coins && !takes_money(ledger->scene) ? NULL : session->connection;
	session->connection->state = CONNECTION_QUEUED;
	if (ledger_apply(ledger, batch, session->connection)) {
		session->batch_tries = 0;
		return;
	}
	session->sessions->queued_bytes += batch->bytes;
	session->connection->state = CONNECTION_SLEEPING;
	connection_set_timeout(session->connection, (RETRY_MS * NS_PER_MS) << session->batch_tries);
}

static void add_to_batch(struct session *session, const struct line *line)
{
	if (session->batch.fault.error)
		return;
	batch_add(&session->batch, line->text, line->length, line->text + line->size,
		  line->payload_size);
	session->batch.bytes += line->size + line->payload_size;
	session->sessions->queued_bytes += line->size + line->payload_size;
}

static bool changes_the_scene(const struct line *line)
{
	return !line->spec || !(line->spec->flags & (FLAG_QUESTION | FLAG_CONTROL));
}

static bool is_commit(const struct line *line)
{
	return line->spec == &request_table[REQUEST_COMMIT];
}

static void take_after_begin(struct session *session, struct line *line)
{
	if (changes_the_scene(line)) {
		add_to_batch(session, line);
		buffer_append_text(&session->reply, "ok queued\n");
		connection_answer(session->connection, &session->reply);
	} else if (is_commit(line)) {
		if (parsed_line_parse(&session->parsed, line->problem))
			batch_spoil(&session->batch, line->problem);
		apply_batch(session);
	} else {
		assert(line->spec);
		problem_set(line->problem, -EINVAL, "'%s' cannot be part of a batch",
			    line->spec->name);
		refuse(session, line->problem);
	}
}

static void take(struct session *session, struct line *line)
{
	frame_loop_sync(session->sessions->services->frame_loop);
	if (session->batch.begun) {
		take_after_begin(session, line);
	} else if (changes_the_scene(line)) {
		add_to_batch(session, line);
		apply_batch(session);
	} else {
		ask(session);
	}
}

/* The bytes after an `image set`. They are never read as requests, even if it is refused. */
static size_t payload_size(const struct words *words)
{
	static const struct field any = {.name = "WxH", .type = VALUE_DIMENSIONS, .max = 32767};
	struct value size;

	for (size_t i = 3; i < words->count; i++)
		if (value_parse(&any, words->items[i], &size, NULL) == 0)
			return (size_t)size.dimensions.width * (size_t)size.dimensions.height * 4;
	return 0;
}

/* Fails for what must be refused before its payload is waited for, or before it is queued. */
static int admit(struct session *session, struct line *line)
{
	struct parsed_line *parsed = &session->parsed;
	const struct batch *batch = &session->batch;

	if (parsed_line_split(parsed, line->text, line->length, line->problem) == 0)
		line->spec = parsed->request.spec;
	if (line->spec == &request_table[REQUEST_IMAGE_SET]) {
		line->payload_size = payload_size(&parsed->words);
		int error = parsed_line_parse(parsed, line->problem);
		if (error)
			return error;
	}
	if (!changes_the_scene(line) || (!batch->begun && line->payload_size == 0))
		return 0;

	/* An image is in the input, in the batch and in the scene at once. */
	size_t size = line->size + line->payload_size;
	size_t more_bytes = batch_growth(batch, size) +
			    (session->payload_reserved ? 1 : 2) * line->payload_size;
	if (!batch->fault.error && more_bytes > CONNECTION_SMALL_BYTES &&
	    !fits(session, MEMORY_BULK, more_bytes))
		return memory_refuse(line->problem);
	if (!batch->begun && size > LIMIT_BATCH_BYTES)
		return session->sessions->large_image_bytes + size <= SERVER_LARGE_IMAGE_BYTES
			       ? 0
			       : problem_set(line->problem, -E2BIG,
					     "another large image is on its way; try again");
	if (batch->bytes + size > LIMIT_BATCH_BYTES)
		return problem_set(line->problem, -E2BIG, "a batch may hold 16 MiB");
	if (session->sessions->queued_bytes + session->sessions->ledger->queued_bytes + size >
	    SERVER_QUEUED_BYTES)
		return problem_set(line->problem, -E2BIG,
				   "the open batches of all clients may hold 64 MiB");
	return 0;
}

static size_t *count_for(struct sessions *sessions, size_t size)
{
	return size > LIMIT_BATCH_BYTES ? &sessions->large_image_bytes : &sessions->queued_bytes;
}

static void await_bytes(struct session *session, size_t size)
{
	*count_for(session->sessions, session->awaited_bytes) -= session->awaited_bytes;
	*count_for(session->sessions, size) += size;
	session->awaited_bytes = size;
}

/* Returns how many bytes of the input it has used: none, if the payload is still to come. */
static size_t take_line(struct session *session, struct line *line, size_t available)
{
	if (words_line_is_empty(line->text, line->length)) {
		session->batch.line_number += session->batch.begun;
		return line->size;
	}

	session->payload_reserved = session->awaited_bytes > 0;
	await_bytes(session, 0);
	int error = admit(session, line);
	if (session->connection->spare && line->spec != &request_table[REQUEST_TIMER_ADD]) {
		connection_turn_away(session->connection);
		return 0;
	}
	size_t size = line->size + line->payload_size;
	if (!error && line->spec &&
	    fonts_hold_up(session->sessions->services, &session->parsed.words)) {
		session->awaits_fonts = true;
		session->connection->state = CONNECTION_SLEEPING;
		connection_set_timeout(session->connection, 5 * NS_PER_MS);
		return 0;
	}
	if (!error && size > available) {
		if (!session->connection->input_ended) {
			await_bytes(session, size);
			connection_reserve_input(session->connection, size);
			return 0;
		}
		error = problem_set(line->problem, -EINVAL, "the image's bytes stop short");
	}

	session->batch.line_number += session->batch.begun;
	if (!error) {
		take(session, line);
		return size;
	}
	refuse(session, line->problem);
	session->skipping_bytes = line->payload_size;
	return line->size;
}

static size_t refuse_long_line(struct session *session, const struct problem *problem)
{
	session->batch.line_number += session->batch.begun;
	refuse(session, problem);
	session->skipping_line = true;
	return 1;
}

static size_t use_input(struct session *session, const char *text, size_t available)
{
	if (session->skipping_bytes > 0) {
		size_t skipped =
			session->skipping_bytes < available ? session->skipping_bytes : available;
		session->skipping_bytes -= skipped;
		return skipped;
	}
	if (available < session->awaited_bytes && !session->connection->input_ended)
		return 0;

	const char *end = memchr(text, '\n', available);
	size_t length = end ? (size_t)(end - text) : available;
	size_t size = length + (end != NULL);
	if (session->skipping_line) {
		session->skipping_line = !end;
		return size;
	}
	if (length > LIMIT_LINE_BYTES && length - (text[length - 1] == '\r') > LIMIT_LINE_BYTES)
		return refuse_long_line(
			session, &(struct problem){-E2BIG, .message = "a line may be 64 KiB long"});

	struct problem problem;
	if (length > CONNECTION_SMALL_BYTES && !fits(session, MEMORY_BULK, 0) &&
	    memory_refuse(&problem))
		return refuse_long_line(session, &problem);
	if (!end && !session->connection->input_ended)
		return 0;

	struct line line = {.text = text, .length = length, .size = size, .problem = &problem};
	return take_line(session, &line, available);
}

static bool work(void *data)
{
	struct session *session = data;
	struct connection *connection = session->connection;

	if (connection->state == CONNECTION_STEPPING && session->awaits_fonts) {
		session->awaits_fonts = connection->timed_out = false;
		connection->state = CONNECTION_IDLE;
	}
	if (connection->state == CONNECTION_STEPPING) {
		frame_loop_sync(session->sessions->services->frame_loop);
		if (session->batch_tries > 0)
			apply_batch(session);
		else
			proceed(session, session->call.step(&session->call, session->call.data));
		if (connection->state == CONNECTION_IDLE)
			parsed_line_shrink(&session->parsed);
		return true;
	}
	if (connection->state != CONNECTION_IDLE)
		return false;
	if (connection->spare && connection->timed_out && !connection->gone &&
	    !connection_has_request(connection, ""))
		connection_turn_away(connection);

	size_t start = connection->input_start;
	size_t available = connection->input.length - start;
	size_t used = available ? use_input(session, connection->input.data + start, available) : 0;

	if (connection->state == CONNECTION_IDLE || connection->state == CONNECTION_QUEUED)
		parsed_line_shrink(&session->parsed);
	if (session->awaits_fonts)
		return false;

	/* Unless it was abandoned meanwhile. */
	if (connection->input_start == start)
		connection->input_start += used;

	/* With nothing left over, polling for input can go on without a pause. */
	connection->hungry = used == 0 || connection->input_start == connection->input.length;
	return !connection->hungry;
}

/* A guess, from the first lines: a `timer add` that names a persistent timer. */
static bool has_coin(void *data)
{
	const struct session *session = data;
	const struct connection *connection = session->connection;
	const struct scene *scene = session->sessions->services->frame_loop->scene;
	char start[COIN_SEARCH_BYTES] = "";

	memcpy(start, connection->input.data + connection->input_start,
	       MIN(connection->input.length - connection->input_start, sizeof(start) - 1));

	char *rest = strcasestr(start, CONNECTION_COIN);
	if (!rest || session->caller.draws_only)
		return false;

	const char *name = strtok_r(rest + strlen(CONNECTION_COIN), " \t\"\r\n", &rest);
	const struct timer *timer = name ? object_table_find(timers_table(scene), name) : NULL;
	return timer && timer->options.persist;
}

static void closed(void *data)
{
	struct session *session = data;
	struct frame_loop *frame_loop = session->sessions->services->frame_loop;

	end_steps(&session->call);
	await_bytes(session, 0);
	forget_batch(session);
	parsed_line_finish(&session->parsed);
	buffer_finish(&session->reply);
	subscription_finish(&session->subscription);

	frame_loop_sync(frame_loop);
	scene_drop_owner(frame_loop->scene, session->client);
	frame_loop_invalidate(frame_loop);
	memory_refund(session->charged_bytes);
	free(session);
}

static bool work_and_charge(void *data)
{
	struct session *session = data;
	bool more = work(session);

	memory_recharge(&session->charged_bytes,
			session->batch.steps.capacity + session->reply.capacity);
	return more;
}

const struct connection_listener session_listener = {work_and_charge, has_coin, closed};

void session_start(struct sessions *sessions, struct connection *connection, struct caller caller)
{
	struct session *session = memory_new(sizeof(*session));

	session->sessions = sessions;
	session->connection = session->subscription.connection = connection;
	session->client = ++sessions->services->last_client;
	session->caller = caller;
	session->subscription.by_guest = caller.draws_only;
	connection->data = session;
}
