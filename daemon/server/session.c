/* A connection's input as requests: lines, payloads, batches, and answers that take steps. */
#include <assert.h>
#include <string.h>

#include "daemon/server/requests/handlers.h"
#include "daemon/server/server-private.h"

/* A line, and what is known of it before it is parsed in full. */
struct line {
	const char *text;
	size_t length;
	size_t size; /* with its ending */
	size_t payload_size;
	const struct request_spec *spec; /* NULL if `problem` says why it has none */
	struct problem *problem;
};

static void refuse(struct connection *connection, const struct problem *problem)
{
	if (connection->script.batch)
		script_spoil(&connection->script, problem);
	reply_error(&connection->reply, problem);
	connection_answer(connection, &connection->reply);
}

static void forget_script(struct connection *connection)
{
	connection->server->queued_bytes -= connection->script.bytes;
	script_finish(&connection->script);
}

static void end_task(struct connection *connection)
{
	if (connection->task.finish)
		connection->task.finish(connection->task.data);
	connection->task = (struct task){0};
	uv_timer_stop(&connection->timeout);
}

static bool crowds_out_others(const struct connection *connection)
{
	const struct server *server = connection->server;
	size_t unread = 0;

	if (connection->reply.length <= LIMIT_UNREAD_BYTES)
		return false;
	for (size_t i = 0; i < server->all.count; i++)
		unread += connection_unread(server->all.items[i]);
	return unread > SERVER_UNREAD_BYTES / 2 &&
	       unread + connection->reply.length > SERVER_UNREAD_BYTES;
}

/* Acts on what a handler or a step returned. */
static void proceed(struct connection *connection, int result)
{
	if (result > 0) {
		connection->task.waiting = result == CALL_WAIT;
		return;
	}
	end_task(connection);
	if (result == 0 && crowds_out_others(connection))
		result = problem_set(&connection->call.problem, -E2BIG,
				     "clients have left too many large replies unread");
	call_conclude(&connection->call, result);
	connection_answer(connection, &connection->reply);
}

static void ask(struct connection *connection)
{
	struct call *call = &connection->call;

	call_init(call, connection->server, connection->client, &connection->reply);
	call->connection = connection;
	call->request = &connection->parsed.request;
	connection->answering = true;

	int result = parsed_parse(&connection->parsed, &call->problem);
	proceed(connection, result ? result : server_handle(call));
}

static void apply_script(struct connection *connection)
{
	connection->server->queued_bytes -= connection->script.bytes;
	connection->script.client = connection->client;
	connection->answering = true;
	ledger_apply(&connection->server->ledger, &connection->script, connection);
	script_finish(&connection->script);
}

int handle_begin(struct call *call)
{
	call->connection->script.batch = true;
	return 0;
}

/* A commit that ends a batch never comes here. */
int handle_commit(struct call *call)
{
	return problem_set(&call->problem, -EINVAL, "'commit' needs a 'begin' before it");
}

static void add_to_script(struct connection *connection, const struct line *line)
{
	if (connection->script.fault.error)
		return;
	script_add(&connection->script, line->text, line->length, line->text + line->size,
		   line->payload_size);
	connection->script.bytes += line->size + line->payload_size;
	connection->server->queued_bytes += line->size + line->payload_size;
}

static bool changes_the_scene(const struct line *line)
{
	return !line->spec || !(line->spec->flags & (FLAG_QUESTION | FLAG_CONTROL));
}

static bool is_commit(const struct line *line)
{
	return line->spec == &request_table[REQUEST_COMMIT];
}

static void take_in_batch(struct connection *connection, struct line *line)
{
	if (changes_the_scene(line)) {
		add_to_script(connection, line);
		buffer_append_text(&connection->reply, "ok queued\n");
		connection_answer(connection, &connection->reply);
	} else if (is_commit(line)) {
		if (parsed_parse(&connection->parsed, line->problem))
			script_spoil(&connection->script, line->problem);
		apply_script(connection);
	} else {
		assert(line->spec);
		problem_set(line->problem, -EINVAL, "'%s' cannot be part of a batch",
			    line->spec->name);
		refuse(connection, line->problem);
	}
}

static void take(struct connection *connection, struct line *line)
{
	frame_loop_sync(connection->server->frame_loop);
	if (connection->script.batch) {
		take_in_batch(connection, line);
	} else if (changes_the_scene(line)) {
		add_to_script(connection, line);
		apply_script(connection);
	} else {
		ask(connection);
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
static int admit(struct connection *connection, struct line *line)
{
	struct parsed *parsed = &connection->parsed;
	const struct script *script = &connection->script;

	if (parsed_split(parsed, line->text, line->length, line->problem) == 0)
		line->spec = parsed->request.spec;
	if (line->spec == &request_table[REQUEST_IMAGE_SET]) {
		line->payload_size = payload_size(&parsed->words);
		int error = parsed_parse(parsed, line->problem);
		if (error)
			return error;
	}
	if (!changes_the_scene(line) || (!script->batch && line->payload_size == 0))
		return 0;

	size_t size = line->size + line->payload_size;
	if (script->bytes + size > LIMIT_BATCH_BYTES)
		return problem_set(line->problem, -E2BIG, "a batch may hold 16 MiB");
	if (connection->server->queued_bytes + size > SERVER_QUEUED_BYTES)
		return problem_set(line->problem, -E2BIG,
				   "the open batches of all clients may hold 64 MiB");
	return 0;
}

static void await_bytes(struct connection *connection, size_t size)
{
	connection->server->queued_bytes += size - connection->awaited_bytes;
	connection->awaited_bytes = size;
}

/* Returns how many bytes of the input it has used: none, if the payload is still to come. */
static size_t take_line(struct connection *connection, struct line *line, size_t available)
{
	if (words_line_is_empty(line->text, line->length)) {
		connection->script.line_number += connection->script.batch;
		return line->size;
	}

	await_bytes(connection, 0);
	int error = admit(connection, line);
	size_t size = line->size + line->payload_size;
	if (!error && size > available) {
		if (!connection->input_ended) {
			await_bytes(connection, size);
			return 0;
		}
		error = problem_set(line->problem, -EINVAL, "the image's bytes stop short");
	}

	connection->script.line_number += connection->script.batch;
	if (!error) {
		take(connection, line);
		return size;
	}
	refuse(connection, line->problem);
	connection->skipping_bytes = line->payload_size;
	return line->size;
}

static size_t refuse_long_line(struct connection *connection)
{
	connection->script.line_number += connection->script.batch;
	refuse(connection, &(struct problem){-E2BIG, "a line may be 64 KiB long"});
	connection->skipping_line = true;
	return 1;
}

static size_t use_input(struct connection *connection, const char *text, size_t available)
{
	if (connection->skipping_bytes > 0) {
		size_t skipped = connection->skipping_bytes < available ? connection->skipping_bytes
									: available;
		connection->skipping_bytes -= skipped;
		return skipped;
	}
	if (available < connection->awaited_bytes && !connection->input_ended)
		return 0;

	const char *end = memchr(text, '\n', available);
	size_t length = end ? (size_t)(end - text) : available;
	size_t size = length + (end != NULL);
	if (connection->skipping_line) {
		connection->skipping_line = !end;
		return size;
	}
	if (length > LIMIT_LINE_BYTES && length - (text[length - 1] == '\r') > LIMIT_LINE_BYTES)
		return refuse_long_line(connection);
	if (!end && !connection->input_ended)
		return 0;

	struct problem problem;
	struct line line = {.text = text, .length = length, .size = size, .problem = &problem};
	return take_line(connection, &line, available);
}

bool session_work(struct connection *connection)
{
	struct task *task = &connection->task;

	if (task->step && !task->waiting) {
		frame_loop_sync(connection->server->frame_loop);
		proceed(connection, task->step(&connection->call, task->data));
		return true;
	}
	if (connection->answering)
		return false;

	size_t start = connection->input_start;
	size_t available = connection->input.length - start;
	size_t used =
		available ? use_input(connection, connection->input.data + start, available) : 0;

	/* Unless it was abandoned meanwhile. */
	if (connection->input_start == start)
		connection->input_start += used;

	/* With nothing left over, polling for input can go on without a pause. */
	connection->hungry = used == 0 || connection->input_start == connection->input.length;
	return !connection->hungry;
}

void session_finish(struct connection *connection)
{
	struct server *server = connection->server;

	end_task(connection);
	await_bytes(connection, 0);
	forget_script(connection);
	parsed_finish(&connection->parsed);
	buffer_finish(&connection->reply);
	buffer_finish(&connection->patterns);

	frame_loop_sync(server->frame_loop);
	scene_drop_owner(server->scene, connection->client);
	frame_loop_invalidate(server->frame_loop);
}
