/*
 * Keeps the scene on the clock and on the screen: it advances the scene when something is due, and
 * draws when something has changed. With nothing due and nothing moving it sets no timer at all.
 */
#pragma once

#include <uv.h>

#include "daemon/output/output.h"
#include "daemon/render/render.h"

struct stage {
	struct scene *scene;
	struct renderer *renderer;
	struct output *output;
	bool manual;     /* the clock moves only by stage_move_clock() */
	uint64_t frames; /* those in which a pixel changed */

	/* Called before the loop sleeps; returns the scene time at which to be called again. */
	int64_t (*before_sleep)(void *data);
	void *before_sleep_data;

	/* The rest is private. */
	uv_prepare_t prepare;
	uv_timer_t timer;
	uint64_t epoch_ns;
	int64_t advanced_ns;
	int64_t steps;
	int64_t timer_ns;
	int64_t next_draw_ns;
	bool changed;
	bool frame_requested;
};

/* Then set `output`, whose frame callback must call stage_frame(). */
void stage_init(struct stage *stage, uv_loop_t *loop, struct scene *scene, bool manual);

/* The stage's memory must last until the loop has closed its handles. */
void stage_finish(struct stage *stage);

/* Brings the scene up to the clock. Call it before reading or changing the scene. */
void stage_sync(struct stage *stage);

/* Says that the picture may have changed. */
void stage_touch(struct stage *stage);

void stage_frame(struct stage *stage);

/* Under the manual clock, draws now whatever has changed, so that frames can be counted. */
void stage_flush(struct stage *stage);

int stage_move_clock(struct stage *stage, int64_t duration_ns, int steps, struct problem *problem);
