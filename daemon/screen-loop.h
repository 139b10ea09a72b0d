/*
 * Draws one screen, at that screen's own pace and with a renderer of its own, so that a slow or
 * missing screen delays no other.
 *
 * A frame that is slow to paint is presented when it is done, and the loop goes on meanwhile. The
 * frames that fall due until then are dropped.
 */
#pragma once

#include "daemon/output/output.h"
#include "daemon/render/renderer.h"

struct frame_loop;

/* What a screen needs of the frame loop, which keeps the clock for them all. */
struct screen_clock {
	int64_t (*read_ns)(const struct frame_loop *frame_loop);
	void (*sync)(struct frame_loop *frame_loop);
	void (*wake_waiters)(struct frame_loop *frame_loop);
};

struct screen_loop {
	struct frame_loop *frame_loop;
	const struct screen_clock *clock;
	bool manual;
	struct scene *scene;
	size_t index;              /* among the scene's screens */
	struct renderer *renderer; /* NULL until the screen first exists; then it stays */
	struct output *output;
	bool changed;
	int64_t laid_out_until_ns; /* the last screen_loop_lay_out() holds till then; 0 after a
				      change */
	uint64_t frames;           /* those in which a pixel changed */
	uint64_t dropped; /* sixtieths of a second for which slow frames kept others back */

	/* The rest is private. */
	struct scene seen; /* see scene_seen_on() */
	int64_t next_draw_ns;
	bool frame_requested;
	uv_async_t job_done;
	bool drawing;
	int64_t began_ns; /* of the last frame; this and those below are by the scene's clock */
	int64_t sketch_ns;
	int64_t resting_until_ns;
	int64_t slow_until_ns;
	int64_t next_slow_warning_ns;
	int64_t next_incomplete_warning_ns;
	bool was_incomplete;
};

/* Set all before `renderer`, and `output`, whose frame callback must call screen_loop_draw(). */
void screen_loop_init(struct screen_loop *screen, uv_loop_t *loop);

/* Destroys the output too. The memory must last until the loop has closed its handles. */
void screen_loop_finish(struct screen_loop *screen);

/* Asks for a frame if one is due. Returns the scene time at which to be called again, or NEVER. */
int64_t screen_loop_schedule(struct screen_loop *screen);

void screen_loop_draw(struct screen_loop *screen);

/* Draws now whatever has changed, however long that takes. */
void screen_loop_flush(struct screen_loop *screen);

/* Brings the view up to the scene now, without waiting for the next frame. `query` may be NULL. */
const struct view_layout *screen_loop_lay_out(struct screen_loop *screen,
					      const struct layout_query *query);

/* "ok"; "slow" while frames are being dropped; "incomplete" if something had no room. */
const char *screen_loop_status(const struct screen_loop *screen);
