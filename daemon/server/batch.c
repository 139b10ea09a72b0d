#include "daemon/server/batch.h"

#include <string.h>

#include "daemon/memory.h"
#include "daemon/server/server-private.h"

/* As much as 256 patterns that each match every timer. */
#define BATCH_EFFORT_MAX ((size_t)256 * LIMIT_TIMERS * EFFORT_VISIT)

/* In `steps`, each is followed by its line and its payload. */
struct step {
	uint32_t line_number;
	uint32_t length;
	uint32_t payload_size;
};

void parsed_finish(struct parsed *parsed)
{
	buffer_finish(&parsed->line);
	words_finish(&parsed->words);
	request_finish(&parsed->request);
}

int parsed_split(struct parsed *parsed, const char *line, size_t length, struct problem *problem)
{
	buffer_truncate(&parsed->line, 0);
	memcpy(memory_check(buffer_reserve(&parsed->line, length)), line, length);
	buffer_grow(&parsed->line, length);

	int error = words_split(&parsed->words, parsed->line.data, length, problem);
	if (error)
		return error;
	return request_identify(&parsed->request, parsed->words.items, parsed->words.count,
				problem);
}

int parsed_parse(struct parsed *parsed, struct problem *problem)
{
	return request_parse_rest(&parsed->request, parsed->words.items, parsed->words.count,
				  problem);
}

void script_finish(struct script *script)
{
	buffer_finish(&script->steps);
	*script = (struct script){0};
}

void script_add(struct script *script, const char *line, size_t length, const void *payload,
		size_t payload_size)
{
	struct step step = {(uint32_t)script->line_number, (uint32_t)length,
			    (uint32_t)payload_size};

	buffer_append(&script->steps, &step, sizeof(step));
	buffer_append(&script->steps, line, length);
	buffer_append(&script->steps, payload, payload_size);
	if (script->steps.failed)
		script_spoil(script, &(struct problem){-ENOMEM, "out of memory"});
}

void script_spoil(struct script *script, const struct problem *problem)
{
	if (script->fault.error)
		return;
	problem_set(&script->fault, problem->error, "line %zu: %s", script->line_number,
		    problem->message);
	buffer_finish(&script->steps);
}

static int run_step(struct call *call, const struct step *step, const char *line)
{
	struct parsed *parsed = &call->server->parsed;

	int error = parsed_split(parsed, line, step->length, &call->problem);
	if (!error)
		error = parsed_parse(parsed, &call->problem);
	if (error)
		return error;
	if (parsed->request.spec->flags & (FLAG_QUESTION | FLAG_CONTROL))
		return problem_set(&call->problem, -EINVAL, "'%s' needs a connection",
				   parsed->request.spec->name);

	call->request = &parsed->request;
	call->payload = step->payload_size ? (const uint8_t *)line + step->length : NULL;
	return server_handle(call);
}

/* In a batch each request's `ok` becomes an item, and `not-ready` skips just its own. */
static int run_batch_step(struct call *call, const struct step *step, const char *line)
{
	struct buffer *reply = call->reply;

	buffer_append_text(reply, "item");
	field_integer(reply, "line", step->line_number);
	size_t numbered = reply->length;
	field_text(reply, "result", "ok");

	int error = run_step(call, step, line);
	if (call->scene->undo_log.effort > BATCH_EFFORT_MAX)
		error = problem_set(&call->problem, -E2BIG,
				    "the batch goes through too many objects: split it");
	if (error == -EBUSY) {
		buffer_truncate(reply, numbered);
		field_text(reply, "result", "not-ready");
	} else if (error) {
		return problem_set(&call->problem, error, "line %u: %s", step->line_number,
				   call->problem.message);
	}
	buffer_append_text(reply, "\n");
	return 0;
}

int script_run(const struct script *script, struct server *server, struct buffer *reply)
{
	struct call call;
	int error = script->fault.error;

	call_init(&call, server, script->client, reply);
	call.in_batch = script->batch;
	server->scene->undo_log.effort = 0;
	if (error)
		call.problem = script->fault;
	for (size_t at = 0; !error && at < script->steps.length;) {
		struct step step;
		memcpy(&step, script->steps.data + at, sizeof(step));
		const char *line = script->steps.data + at + sizeof(step);
		at += sizeof(step) + step.length + step.payload_size;
		error = script->batch ? run_batch_step(&call, &step, line)
				      : run_step(&call, &step, line);
	}
	call.in_batch = false;
	call_conclude(&call, error);
	return error;
}
