/*
 * Keeps the scene on the clock and on its screens: it advances the scene when something is due, and
 * has each screen drawn when something has changed. With nothing due and nothing moving it sets no
 * timer at all.
 */
#pragma once

#include <sys/queue.h>
#include <uv.h>

#include "daemon/screen-loop.h"

/* Set the first two, and zero the rest. */
struct frame_waiter {
	void (*wake)(void *data);
	void *data;
	bool waiting;
	LIST_ENTRY(frame_waiter) link;
};

struct frame_loop {
	struct scene *scene;
	struct screen_loop
		screens[LIMIT_SCREENS]; /* as the scene numbers them; the main one first */
	bool manual;                    /* the clock moves only by frame_loop_move_clock() */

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
	LIST_HEAD(, frame_waiter) waiters;
};

#define FOR_EACH_SCREEN(screen, frame_loop)                                                        \
	for (struct screen_loop *screen = (frame_loop)->screens;                                   \
	     screen < (frame_loop)->screens + LIMIT_SCREENS && screen->renderer; screen++)

/* It starts as zeroes, but for the main screen's output. */
void frame_loop_init(struct frame_loop *frame_loop, uv_loop_t *loop, struct scene *scene,
		     bool manual);

/* Begins to draw the next screen, whose output is set. */
void frame_loop_add_screen(struct frame_loop *frame_loop, size_t index);

/* The frame loop's memory must last until the loop has closed its handles. */
void frame_loop_finish(struct frame_loop *frame_loop);

/* Brings the scene up to the clock. Call it before reading or changing the scene. */
void frame_loop_sync(struct frame_loop *frame_loop);

/* Steps the date. A real clock puts it right again; the manual clock moves it on from there. */
void frame_loop_set_date(struct frame_loop *frame_loop, int64_t date_ns);

/* Says that the picture may have changed. */
void frame_loop_invalidate(struct frame_loop *frame_loop);

/* Brings the main screen's view up to the scene now, without waiting for the next frame. */
void frame_loop_lay_out(struct frame_loop *frame_loop);

/* For what is late: wakes the waiter once, when fonts, words or a picture may have become ready. */
void frame_loop_wait(struct frame_loop *frame_loop, struct frame_waiter *waiter);
void frame_loop_stop_waiting(struct frame_waiter *waiter);

/* Under the manual clock, draws now whatever has changed, so that frames can be counted. */
void frame_loop_flush(struct frame_loop *frame_loop);

int frame_loop_move_clock(struct frame_loop *frame_loop, int64_t duration_ns, int steps,
			  struct problem *problem);
