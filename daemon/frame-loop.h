/*
 * Keeps the scene on the clock and on the screen: it advances the scene when something is due, and
 * draws when something has changed. With nothing due and nothing moving it sets no timer at all.
 *
 * A frame that is slow to paint is presented when it is done, and the loop goes on meanwhile. The
 * frames that fall due until then are dropped.
 */
#pragma once

#include <sys/queue.h>
#include <uv.h>

#include "daemon/output/output.h"
#include "daemon/render/renderer.h"

/* Set the first two, and zero the rest. */
struct frame_waiter {
	void (*wake)(void *data);
	void *data;
	bool waiting;
	LIST_ENTRY(frame_waiter) link;
};

struct frame_loop {
	struct scene *scene;
	struct renderer *renderer;
	struct output *output;
	bool manual;      /* the clock moves only by frame_loop_move_clock() */
	uint64_t frames;  /* those in which a pixel changed */
	uint64_t dropped; /* sixtieths of a second that slow frames have kept others off the screen
			   */

	/* Called before the loop sleeps; returns the scene time at which to be called again. */
	int64_t (*before_sleep)(void *data);
	void *before_sleep_data;

	/* The rest is private. */
	uv_prepare_t prepare;
	uv_timer_t timer;
	uv_timer_t trim;
	uint64_t epoch_ns;
	int64_t advanced_ns;
	int64_t steps;
	int64_t timer_ns;
	int64_t next_draw_ns;
	bool changed;
	bool frame_requested;
	uv_async_t job_done;
	LIST_HEAD(, frame_waiter) waiters;
	bool drawing;
	int64_t began_ns; /* of the last frame; this and those below are by the scene's clock */
	int64_t sketch_ns;
	int64_t resting_until_ns;
	int64_t slow_until_ns;
	int64_t next_slow_warning_ns;
	int64_t next_incomplete_warning_ns;
	bool was_incomplete;
};

/* Then set `output`, whose frame callback must call frame_loop_draw(). */
void frame_loop_init(struct frame_loop *frame_loop, uv_loop_t *loop, struct scene *scene,
		     bool manual);

/* The frame loop's memory must last until the loop has closed its handles. */
void frame_loop_finish(struct frame_loop *frame_loop);

/* Brings the scene up to the clock. Call it before reading or changing the scene. */
void frame_loop_sync(struct frame_loop *frame_loop);

/* Steps the date. A real clock puts it right again; the manual clock moves it on from there. */
void frame_loop_set_date(struct frame_loop *frame_loop, int64_t date_ns);

/* Says that the picture may have changed. */
void frame_loop_invalidate(struct frame_loop *frame_loop);

void frame_loop_draw(struct frame_loop *frame_loop);

/* Brings the view up to the scene now, without waiting for the next frame. */
void frame_loop_lay_out(struct frame_loop *frame_loop);

/* For what is late: wakes the waiter once, when fonts, words or a picture may have become ready. */
void frame_loop_wait(struct frame_loop *frame_loop, struct frame_waiter *waiter);
void frame_loop_stop_waiting(struct frame_waiter *waiter);

/* "ok"; "slow" while frames are being dropped; "incomplete" if something had no room. */
const char *frame_loop_status(const struct frame_loop *frame_loop);

/* Under the manual clock, draws now whatever has changed, so that frames can be counted. */
void frame_loop_flush(struct frame_loop *frame_loop);

int frame_loop_move_clock(struct frame_loop *frame_loop, int64_t duration_ns, int steps,
			  struct problem *problem);
