#include "daemon/server/batch.h"

#include <string.h>

#include "daemon/memory.h"
#include "daemon/server/draw-access.h"

/* As much as 256 patterns that each match every timer. */
#define BATCH_EFFORT_MAX ((size_t)256 * LIMIT_TIMERS * EFFORT_VISIT)

/* In `steps`, each is followed by its line and its payload. */
struct step {
	uint32_t line_number;
	uint32_t length;
	uint32_t payload_size;
};

void parsed_line_finish(struct parsed_line *parsed)
{
	buffer_finish(&parsed->line);
	words_finish(&parsed->words);
	request_finish(&parsed->request);
}

int parsed_line_split(struct parsed_line *parsed, const char *line, size_t length,
		      struct problem *problem)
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

int parsed_line_parse(struct parsed_line *parsed, struct problem *problem)
{
	return request_parse_rest(&parsed->request, parsed->words.items, parsed->words.count,
				  problem);
}

void batch_finish(struct batch *batch)
{
	buffer_finish(&batch->steps);
	*batch = (struct batch){0};
}

void batch_add(struct batch *batch, const char *line, size_t length, const void *payload,
	       size_t payload_size)
{
	struct step step = {(uint32_t)batch->line_number, (uint32_t)length, (uint32_t)payload_size};

	buffer_append(&batch->steps, &step, sizeof(step));
	buffer_append(&batch->steps, line, length);
	buffer_append(&batch->steps, payload, payload_size);
	if (batch->steps.failed)
		batch_spoil(batch, &(struct problem){-ENOMEM, "out of memory"});
}

void batch_spoil(struct batch *batch, const struct problem *problem)
{
	if (batch->fault.error)
		return;
	problem_set(&batch->fault, problem->error, "line %zu: %s", batch->line_number,
		    problem->message);
	buffer_finish(&batch->steps);
}

/* Returns the line of the step at `*at`, and moves on to the next. */
static const char *next_step(const struct batch *batch, size_t *at, struct step *step)
{
	const char *line = batch->steps.data + *at + sizeof(*step);

	memcpy(step, batch->steps.data + *at, sizeof(*step));
	*at += sizeof(*step) + step->length + step->payload_size;
	return line;
}

void batch_each_line(const struct batch *batch, struct parsed_line *scratch,
		     void (*visit)(struct parsed_line *line, void *data), void *data)
{
	for (size_t at = 0; at < batch->steps.length;) {
		struct step step;
		const char *line = next_step(batch, &at, &step);

		if (parsed_line_split(scratch, line, step.length, NULL) == 0)
			visit(scratch, data);
	}
}

static int run_step(struct call *call, struct parsed_line *parsed, const struct step *step,
		    const char *line)
{

	int error = parsed_line_split(parsed, line, step->length, &call->problem);
	if (!error)
		error = parsed_line_parse(parsed, &call->problem);
	if (error)
		return error;
	if (parsed->request.spec->flags & (FLAG_QUESTION | FLAG_CONTROL))
		return problem_set(&call->problem, -EINVAL, "'%s' needs a connection",
				   parsed->request.spec->name);

	call->request = &parsed->request;
	call->payload = step->payload_size ? (const uint8_t *)line + step->length : NULL;
	return draw_access_handle(call);
}

/* In a batch each request's `ok` becomes an item, and `not-ready` skips just its own. */
static int run_batch_step(struct call *call, struct parsed_line *parsed, const struct step *step,
			  const char *line)
{
	struct buffer *reply = call->reply;

	buffer_append_text(reply, "item");
	field_integer(reply, "line", step->line_number);
	size_t numbered = reply->length;
	field_text(reply, "result", "ok");

	int error = run_step(call, parsed, step, line);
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

int batch_run(const struct batch *batch, struct services *services, struct parsed_line *scratch,
	      struct buffer *reply)
{
	struct call call;
	int error = batch->fault.error;

	call_init(&call, services, batch->client, reply);
	call.caller = &batch->caller;
	call.in_batch = batch->begun;
	call.scene->undo_log.effort = 0;
	if (error)
		call.problem = batch->fault;
	for (size_t at = 0; !error && at < batch->steps.length;) {
		struct step step;
		const char *line = next_step(batch, &at, &step);

		error = batch->begun ? run_batch_step(&call, scratch, &step, line)
				     : run_step(&call, scratch, &step, line);
	}
	call.in_batch = false;
	call_conclude(&call, error);
	return error;
}
