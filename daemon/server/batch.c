#include "daemon/server/batch.h"

#include <string.h>
#include <sys/param.h>

#include "daemon/memory.h"
#include "daemon/server/draw-access.h"
#include "daemon/server/memory-check.h"

#define USUAL_LINE_BYTES 1024

/* As much as 256 patterns that each match every timer. */
#define BATCH_EFFORT_MAX ((size_t)256 * LIMIT_TIMERS * EFFORT_VISIT)

/*
 * The cost of running a batch, in units of effort, of which a desktop spends about 50,000 in a
 * millisecond. It is counted and not timed, so that a batch is long or not on every machine.
 */
enum {
	COST_OF_LINE = 48,
	BYTES_PER_COST = 2,
	COST_SMALL = 1 << 13,         /* up to this it takes no memory to speak of */
	COST_LONG = 1 << 20,          /* past this it gives way to others, */
	COST_BETWEEN_LOOKS = 1 << 17, /* and looks for them so often */
};

/* Events are matched against watchers' patterns after the commit, where nothing can give way. */
#define EVENT_BYTES_TIMES_PATTERNS_MAX ((uint64_t)1 << 31)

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

void parsed_line_shrink(struct parsed_line *parsed)
{
	if (parsed->line.capacity <= USUAL_LINE_BYTES)
		return;
	parsed_line_finish(parsed);
	*parsed = (struct parsed_line){0};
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

size_t batch_growth(const struct batch *batch, size_t size)
{
	size_t needed = batch->steps.length + sizeof(struct step) + size;

	return needed < batch->steps.capacity ? 0 : MAX(batch->steps.capacity, size);
}

void batch_add(struct batch *batch, const char *line, size_t length, const void *payload,
	       size_t payload_size)
{
	struct step step = {(uint32_t)batch->line_number, (uint32_t)length, (uint32_t)payload_size};

	buffer_reserve(&batch->steps, sizeof(step) + length + payload_size);
	buffer_append(&batch->steps, &step, sizeof(step));
	buffer_append(&batch->steps, line, length);
	buffer_append(&batch->steps, payload, payload_size);
	if (batch->steps.failed)
		batch_spoil(batch, &(struct problem){-ENOMEM, .message = "out of memory"});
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

/* A batch as it is being run. */
struct progress {
	size_t line_cost; /* of its lines so far, beside their effort */
	size_t looked_at_cost;
};

static int check_cost(struct call *call, const struct batch *batch, struct progress *progress)
{
	struct services *services = call->services;
	const size_t *patterns = services->subscriptions.pattern_counts;
	size_t cost = progress->line_cost + call->scene->undo_log.effort;

	if (call->scene->undo_log.effort > BATCH_EFFORT_MAX)
		return problem_set(&call->problem, -E2BIG,
				   "the batch goes through too many objects: split it");
	if ((uint64_t)call->scene->held_events.length * (patterns[false] + patterns[true]) >
	    EVENT_BYTES_TIMES_PATTERNS_MAX)
		return problem_set(&call->problem, -E2BIG,
				   "the batch makes too many events for its watchers: split it");
	if (cost >= COST_LONG && cost >= progress->looked_at_cost + COST_BETWEEN_LOOKS &&
	    batch->asker) {
		progress->looked_at_cost = cost;
		if (services->others_wait(services, batch->asker, batch->only_for_coins))
			return problem_set(&call->problem, BATCH_GAVE_WAY,
					   "the batch is too long to run between coins: split it");
	}
	return request_check_memory(call, cost > COST_SMALL);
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
	if (error == -EBUSY) {
		buffer_truncate(reply, numbered);
		field_text(reply, "result", "not-ready");
		error = 0;
	}
	buffer_append_text(reply, "\n");
	return error;
}

static int run_all(struct call *call, const struct batch *batch, struct parsed_line *scratch)
{
	struct progress progress = {0};

	for (size_t at = 0; at < batch->steps.length;) {
		struct step step;
		const char *line = next_step(batch, &at, &step);

		if (!batch->begun) {
			int error = run_step(call, scratch, &step, line);
			return error ? error : request_check_memory(call, false);
		}

		int error = run_batch_step(call, scratch, &step, line);
		progress.line_cost += COST_OF_LINE + step.length / BYTES_PER_COST;
		if (!error)
			error = check_cost(call, batch, &progress);
		if (error)
			return problem_set(&call->problem, error, "line %u: %s", step.line_number,
					   call->problem.message);
	}
	return 0;
}

int batch_run(const struct batch *batch, struct services *services, struct parsed_line *scratch,
	      struct buffer *reply)
{
	struct call call;

	call_init(&call, services, batch->client, reply);
	call.caller = &batch->caller;
	call.in_batch = batch->begun;
	call.scene->undo_log.effort = 0;
	call.scene->undo_log.grows = false;
	if (batch->fault.error)
		call.problem = batch->fault;

	int error = batch->fault.error ? batch->fault.error : run_all(&call, batch, scratch);
	call.in_batch = false;
	call_conclude(&call, error == BATCH_GAVE_WAY ? -E2BIG : error);
	return error;
}
