#include "daemon/core/queue.h"

#include <sys/param.h>

#include "common/clock.h"
#include "daemon/handle.h"

#define TURN_NS (NS_PER_MS / 2)

/* After so much time in turns, the loop sees to the disk, input, frames and newcomers. */
#define ROUND_NS (2 * NS_PER_MS)

#define LONG_TURN_NS (25 * NS_PER_MS)
#define REST_MS 20

void worker_cancel(struct worker *worker)
{
	if (worker->is_resting) {
		TAILQ_REMOVE(&worker->lane->queue->resting, worker, link);
	} else if (worker->is_ready) {
		TAILQ_REMOVE(&worker->lane->ready, worker, link);
		worker->lane->count--;
	}
	worker->is_ready = worker->is_resting = false;
}

static bool had_long_turn(const struct worker *worker)
{
	return worker->last_ns > LONG_TURN_NS && worker->lane == &worker->lane->queue->full;
}

static bool must_rest(const struct worker *worker)
{
	return had_long_turn(worker) && uv_is_active((uv_handle_t *)worker->lane->queue->rest);
}

static void on_rested(uv_timer_t *rest)
{
	struct queue *queue = rest->data;
	struct worker *worker = TAILQ_FIRST(&queue->resting);

	if (!worker) {
		uv_timer_stop(rest);
		return;
	}
	worker_cancel(worker);
	worker->last_ns = LONG_TURN_NS;
	worker->has_rested = true;
	worker_schedule(worker);
}

/* Newcomers must not put off for ever the return of those who are resting. */
static void start_rest(struct queue *queue, const struct worker *worker)
{
	if (!worker->has_rested && !TAILQ_EMPTY(&queue->resting))
		return;
	uv_update_time(queue->rest->loop);
	uv_timer_start(queue->rest, on_rested, REST_MS, REST_MS);
}

static void take_turn(struct worker *worker)
{
	struct lane *lane = worker->lane;
	int64_t start_ns = clock_now_ns();
	int64_t start_used_ns =
		worker->is_ready ? worker->used_ns : MAX(worker->used_ns, lane->virtual_ns);

	worker_cancel(worker);
	bool has_more = worker->work(worker->data, start_ns + TURN_NS);
	worker->last_ns = clock_now_ns() - start_ns;
	/* If its work has moved it to another lane, it begins afresh on that one's scale. */
	worker->used_ns = worker->lane == lane ? start_used_ns + worker->last_ns : 0;
	lane->virtual_ns += worker->last_ns / (lane->count + 1);
	lane->queue->round_ns += worker->last_ns;
	lane->queue->last = lane;
	if (had_long_turn(worker))
		start_rest(lane->queue, worker);

	/* If its own work has scheduled it, that was before this turn was counted. */
	worker_cancel(worker);
	if (has_more)
		worker_schedule(worker);
}

static void on_idle(uv_idle_t *idle)
{
	struct queue *queue = idle->data;

	queue->round_ns = queue->full.woken_ns = queue->draw.woken_ns = 0;
	while (queue->full.count + queue->draw.count > 0 && queue->round_ns < ROUND_NS) {
		bool draws = queue->full.count == 0 ||
			     (queue->draw.count > 0 && queue->last == &queue->full);

		take_turn(TAILQ_FIRST(draws ? &queue->draw.ready : &queue->full.ready));
	}
	if (queue->full.count + queue->draw.count == 0) {
		queue->round_ns = 0;
		uv_idle_stop(idle);
	}
}

static void insert(struct worker *worker, int64_t earliest_ns)
{
	struct lane *lane = worker->lane;
	struct worker *before = TAILQ_LAST(&lane->ready, workers);

	if (worker->is_ready || lane->queue->stopped)
		return;
	worker->is_ready = true;
	worker->is_resting = must_rest(worker);
	if (worker->is_resting) {
		TAILQ_INSERT_TAIL(&lane->queue->resting, worker, link);
		return;
	}
	worker->used_ns = MAX(worker->used_ns, lane->virtual_ns);
	worker->finish_ns = MAX(worker->used_ns + worker->last_ns, earliest_ns);
	while (before && before->finish_ns > worker->finish_ns)
		before = TAILQ_PREV(before, workers, link);
	if (before)
		TAILQ_INSERT_AFTER(&lane->ready, before, worker, link);
	else
		TAILQ_INSERT_HEAD(&lane->ready, worker, link);
	lane->count++;
	uv_idle_start(lane->queue->idle, on_idle);
}

void worker_schedule(struct worker *worker)
{
	insert(worker, 0);
}

void worker_wake(struct worker *worker)
{
	worker_cancel(worker);
	insert(worker, worker->lane->woken_ns);
	if (!worker->is_resting)
		worker->lane->woken_ns = worker->finish_ns;
}

void worker_run(struct worker *worker)
{
	const struct queue *queue = worker->lane->queue;

	if (queue->full.count + queue->draw.count > 0 || queue->round_ns >= ROUND_NS ||
	    queue->stopped || must_rest(worker))
		worker_schedule(worker);
	else
		take_turn(worker);
}

void queue_init(struct queue *queue, uv_loop_t *loop)
{
	*queue = (struct queue){
		.full.queue = queue, .draw.queue = queue, .idle = memory_new(sizeof(uv_idle_t))};
	TAILQ_INIT(&queue->full.ready);
	TAILQ_INIT(&queue->draw.ready);
	TAILQ_INIT(&queue->resting);
	queue->rest = handle_new_timer(loop, queue);
	uv_idle_init(loop, queue->idle);
	queue->idle->data = queue;
}

void queue_stop(struct queue *queue)
{
	queue->stopped = true;
	uv_idle_stop(queue->idle);
	uv_timer_stop(queue->rest);
}

void queue_finish(struct queue *queue)
{
	handle_destroy(queue->idle);
	handle_destroy(queue->rest);
}
