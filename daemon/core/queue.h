/*
 * Shares the loop among all who have work, by weighted fair queueing. Each gets turns of half a
 * millisecond, and the one who would have had the least time by the end of its turn goes first. So
 * a quiet client passes the busy ones. The draw socket has a lane of its own, and the two lanes
 * alternate, so a crowd there delays anyone else by one turn at most.
 *
 * A batch cannot be put aside, so in the full lane a turn can be far too long. Whoever takes such a
 * turn then rests, even if nobody else is ready: those whom it held up need the loop several times
 * each, to connect, pay and be answered. Resting workers return one at a time.
 */
#pragma once

#include <stdbool.h>
#include <sys/queue.h>
#include <uv.h>

struct lane {
	struct queue *queue;
	TAILQ_HEAD(workers, worker) ready; /* in order of `finish_ns` */
	int64_t count;
	int64_t virtual_ns; /* what one that was always ready would have had */
	int64_t woken_ns;   /* the latest `finish_ns` of those woken in this round */
};

struct queue {
	struct lane full;
	struct lane draw;
	struct lane *last; /* that had a turn */
	uv_idle_t *idle;   /* runs while anyone is ready */
	int64_t round_ns;  /* spent on turns since the loop last saw to other things */
	struct workers resting;
	uv_timer_t *rest; /* lets the first of those return */
	bool stopped;
};

/* Set the first three, and zero the rest. */
struct worker {
	struct lane *lane;

	/* Works until that time on the monotonic clock. Returns whether there is more to do. */
	bool (*work)(void *data, int64_t until_ns);
	void *data;

	TAILQ_ENTRY(worker) link;
	bool is_ready;
	bool has_rested;
	bool is_resting;   /* ready, but not yet in its lane */
	int64_t used_ns;   /* of turns, on the scale of `virtual_ns` */
	int64_t last_ns;   /* how long its last turn took */
	int64_t finish_ns; /* `used_ns` after its next turn, if that is like its last */
};

void queue_init(struct queue *queue, uv_loop_t *loop);

/* No more turns are given. */
void queue_stop(struct queue *queue);
void queue_finish(struct queue *queue);

/* Asks for a turn. */
void worker_schedule(struct worker *worker);

/* The same, and those who are woken together have their turns in that order. */
void worker_wake(struct worker *worker);

/* The same, but the turn is at once if nobody else is waiting. Only from the loop's own callbacks.
 */
void worker_run(struct worker *worker);

void worker_cancel(struct worker *worker);
