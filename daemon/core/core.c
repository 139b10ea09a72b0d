#include "daemon/core/core.h"

#include "daemon/core/call.h"
#include "daemon/core/rights.h"
#include "daemon/scene/timer/timers.h"

/*
 * A transaction cannot be put aside, so these are the longest that a batch holds the loop. A meter
 * freezes its game after a second of silence, and a draw client must not even delay a coin.
 */
#define BATCH_NS (200 * NS_PER_MS)
#define DRAW_BATCH_NS (8 * NS_PER_MS)

/* A batch that is over by then, as a frame's is, takes no memory to speak of. */
#define SHORT_BATCH_NS NS_PER_MS

/* Time in which the daemon was not running does not count, but it costs a system call to know. */
struct stopwatch {
	int64_t start_ns;
	int64_t processor_start_ns; /* 0 for as long as the batch is short */
};

static int check_time(const struct call *call, struct stopwatch *stopwatch, struct problem *problem)
{
	int64_t limit_ns = call->caller->is_draw_client ? DRAW_BATCH_NS : BATCH_NS;
	int64_t passed_ns = clock_now_ns() - stopwatch->start_ns;

	if (passed_ns < SHORT_BATCH_NS)
		return 0;
	if (!stopwatch->processor_start_ns)
		stopwatch->processor_start_ns = clock_thread_ns() - SHORT_BATCH_NS;
	if (passed_ns > limit_ns && clock_thread_ns() - stopwatch->processor_start_ns > limit_ns)
		return problem_set(problem, -E2BIG, "the batch has used its %d ms: split it",
				   (int)(limit_ns / NS_PER_MS));
	return memory_require(call_memory_use(call, MEMORY_CHANGE), 0, problem);
}

static int handle(struct call *call, const struct command *command)
{
	struct request request;

	command_unpack(command, &request);
	call->request = &request;
	call->payload = command->payload;

	int error = rights_handle(call);
	call->request = NULL;
	return error;
}

/* In a batch each command's `ok` becomes an item, and `not-ready` skips just its own. */
static int handle_as_item(struct call *call, const struct command *command)
{
	struct buffer *reply = call->reply;

	buffer_append_text(reply, "item");
	field_integer(reply, "line", (int64_t)command->line_number);
	size_t numbered = reply->length;
	field_text(reply, "result", "ok");

	int error = handle(call, command);
	if (error == -EBUSY) {
		buffer_truncate(reply, numbered);
		field_text(reply, "result", "not-ready");
		error = 0;
	}
	buffer_append_text(reply, "\n");
	return error;
}

int core_run(struct services *services, struct batch *batch)
{
	struct timers *timers = timers_of(services->scene);
	struct stopwatch stopwatch = {batch->is_begun ? clock_now_ns() : 0, 0};
	struct call call;

	call_init(&call, services, &batch->caller, &batch->reply);
	call.in_batch = batch->is_begun;
	FOR_EACH_COMMAND(command, batch) {
		if (batch->problem.error)
			break;

		int error =
			batch->is_begun ? handle_as_item(&call, command) : handle(&call, command);
		if (timers->journals_everything)
			STAILQ_CONCAT(&command->changes, &timers->journal);
		if (!error && batch->is_begun && STAILQ_NEXT(command, link))
			error = check_time(&call, &stopwatch, &call.problem);
		call.problem.error = error;
		if (error)
			batch_fail(batch, command->line_number, &call.problem);
	}
	call.in_batch = false;
	if (!batch->problem.error && call_conclude(&call, 0))
		batch_fail(batch, 0, &call.problem);
	return batch->problem.error;
}

int core_run_command(struct services *services, const struct batch *batch,
		     const struct command *command)
{
	struct buffer reply = {0};
	struct call call;

	call_init(&call, services, &batch->caller, &reply);
	int error = handle(&call, command);
	buffer_finish(&reply);
	return error;
}

bool core_submit(struct services *services, struct batch *batch)
{
	return !batch->problem.error && services->take_if_durable(services->credit, batch);
}

void core_make(struct services *services, struct batch *batch)
{
	struct cause outer = scene_set_cause(services->scene, caller_cause(&batch->caller));

	scene_begin(services->scene);
	if (core_run(services, batch)) {
		scene_rollback(services->scene);
		batch_log_failure(batch, "refused");
	} else {
		scene_commit(services->scene);
		frame_loop_invalidate(services->frame_loop);
	}
	scene_set_cause(services->scene, outer);
	batch_answer(batch);
	batch_destroy(batch);
}

static bool make_posted(void *data, int64_t until_ns)
{
	struct services *services = data;

	for (struct batch *batch; (batch = TAILQ_FIRST(&services->posted));) {
		TAILQ_REMOVE(&services->posted, batch, link);
		frame_loop_sync(services->frame_loop);
		if (!core_submit(services, batch))
			core_make(services, batch);
		if (clock_now_ns() >= until_ns)
			break;
	}
	return !TAILQ_EMPTY(&services->posted);
}

void core_post(struct services *services, struct batch *batch)
{
	TAILQ_INSERT_TAIL(&services->posted, batch, link);
	worker_schedule(&services->poster);
}

void core_init(struct services *services, uv_loop_t *loop)
{
	queue_init(&services->queue, loop);
	events_init(&services->events);
	TAILQ_INIT(&services->posted);
	services->poster = (struct worker){&services->queue.full, make_posted, .data = services};
	services->scene->listener = events_publish;
	services->scene->listener_data = &services->events;
}

void core_stop(struct services *services)
{
	queue_stop(&services->queue);
	make_posted(services, NEVER);
}

void core_finish(struct services *services)
{
	for (struct batch *batch; (batch = TAILQ_FIRST(&services->posted));) {
		TAILQ_REMOVE(&services->posted, batch, link);
		batch_destroy(batch);
	}
	services->scene->listener = NULL;
	events_finish(&services->events);
	queue_finish(&services->queue);
}
