#include "daemon/screen-loop.h"

#include <sys/param.h>

#include "daemon/log.h"
#include "daemon/scene/sight/cone.h"

/* How long the loop waits for the painting, so that an ordinary frame meets its vblank. */
#define PATIENCE_NS (4 * NS_PER_MS)

/* A frame that takes longer is followed by as long a rest, which leaves the game a processor. */
#define SLOW_FRAME_NS (50 * NS_PER_MS)
#define REST_MAX_NS (500 * NS_PER_MS)

/* A sketch holds the loop up. What it takes beyond PATIENCE_NS is given back so many times. */
#define REST_PER_SKETCH 4

/* A layout is never used for longer than a frame. */
#define LAYOUT_LIFE_NS (NS_PER_SECOND / 60)

#define SLOW_SHOWN_NS NS_PER_SECOND
#define WARNING_SPACING_NS (60 * NS_PER_SECOND)

static int64_t clock_ns(const struct screen_loop *screen)
{
	return screen->clock->read_ns(screen->frame_loop);
}

static void begin_frame(struct screen_loop *screen)
{
	screen->clock->sync(screen->frame_loop);
	screen->changed = false;
	screen->drawing = true;
	screen->began_ns = screen->scene->now_ns;
	sight_prepare_frame(screen->scene);
	screen->seen = scene_seen_on(screen->scene, screen->index);
	renderer_begin(screen->renderer, &screen->seen);
	screen->clock->wake_waiters(
		screen->frame_loop); /* it may have withdrawn a job that one of them waits for */
	screen->sketch_ns = clock_ns(screen) - screen->began_ns;
}

static bool may_warn(const struct screen_loop *screen, int64_t *next_ns)
{
	if (clock_ns(screen) < *next_ns)
		return false;
	*next_ns = clock_ns(screen) + WARNING_SPACING_NS;
	return true;
}

static void rest_if_slow(struct screen_loop *screen)
{
	int64_t now_ns = clock_ns(screen);
	int64_t took_ns = now_ns - screen->began_ns;
	int64_t rest_ns = MAX(took_ns > SLOW_FRAME_NS ? took_ns : 0,
			      REST_PER_SKETCH * (screen->sketch_ns - PATIENCE_NS));

	if (screen->manual || rest_ns == 0)
		return;
	screen->resting_until_ns = now_ns + MIN(rest_ns, REST_MAX_NS);
	if (rest_ns <= SLOW_FRAME_NS)
		return;
	screen->slow_until_ns = screen->resting_until_ns + SLOW_SHOWN_NS;
	screen->dropped +=
		(uint64_t)((screen->resting_until_ns - screen->began_ns) / (NS_PER_SECOND / 60));
	if (may_warn(screen, &screen->next_slow_warning_ns))
		log_warning("drawing: a frame took %d ms, so frames are dropped; show fewer or "
			    "smaller things",
			    (int)(took_ns / NS_PER_MS));
}

static void warn_if_incomplete(struct screen_loop *screen)
{
	bool incomplete = renderer_is_incomplete(screen->renderer);

	if (incomplete && !screen->was_incomplete &&
	    may_warn(screen, &screen->next_incomplete_warning_ns))
		log_warning("drawing: some things are left out, for want of room; show fewer or "
			    "smaller things, or raise [limits] memory");
	screen->was_incomplete = incomplete;
}

static void end_frame(struct screen_loop *screen, int64_t patience_ns)
{
	const struct frame *frame =
		screen->drawing ? renderer_end(screen->renderer, patience_ns) : NULL;

	if (!frame)
		return;
	screen->drawing = false;
	screen->frames += pixman_region32_not_empty(frame->damage) != 0;
	screen->next_draw_ns = screen->manual ? NEVER : renderer_next_change_ns(screen->renderer);
	output_present(screen->output, frame);
	rest_if_slow(screen);
	warn_if_incomplete(screen);
}

static void send_job_done(void *data)
{
	uv_async_send(&((struct screen_loop *)data)->job_done);
}

static void on_job_done(uv_async_t *job_done)
{
	struct screen_loop *screen = job_done->data;

	screen->changed |= renderer_is_late(screen->renderer);
	end_frame(screen, 0);
	screen->clock->wake_waiters(screen->frame_loop);
}

/* An output that has just taken over may ask in the middle of a frame, and gets that one. */
void screen_loop_draw(struct screen_loop *screen)
{
	screen->frame_requested = false;
	if (screen->drawing)
		return;
	begin_frame(screen);
	end_frame(screen, PATIENCE_NS);
}

void screen_loop_flush(struct screen_loop *screen)
{
	end_frame(screen, NEVER);
	if (screen->changed)
		begin_frame(screen);
	end_frame(screen, NEVER);
}

int64_t screen_loop_schedule(struct screen_loop *screen)
{
	int64_t due_ns = MAX(screen->changed ? 0 : screen->next_draw_ns, screen->resting_until_ns);

	if (screen->frame_requested || screen->drawing)
		return NEVER;
	if (due_ns > screen->scene->now_ns)
		return due_ns;
	screen->frame_requested = true;
	output_request_frame(screen->output);
	return NEVER;
}

const struct view_layout *screen_loop_lay_out(struct screen_loop *screen,
					      const struct layout_query *query)
{
	struct scene seen = scene_seen_on(screen->scene, screen->index);
	const struct view_layout *layout = renderer_lay_out(screen->renderer, &seen, query);

	screen->laid_out_until_ns = MIN(layout->next_change_ns, seen.now_ns + LAYOUT_LIFE_NS);
	return layout;
}

const char *screen_loop_status(const struct screen_loop *screen)
{
	int64_t now_ns = clock_ns(screen);

	if (renderer_is_incomplete(screen->renderer))
		return "incomplete";
	if (now_ns < screen->slow_until_ns ||
	    (screen->drawing && now_ns - screen->began_ns > SLOW_FRAME_NS))
		return "slow";
	return "ok";
}

void screen_loop_init(struct screen_loop *screen, uv_loop_t *loop)
{
	screen->renderer = renderer_create();
	screen->next_draw_ns = NEVER;
	uv_async_init(loop, &screen->job_done, on_job_done);
	screen->job_done.data = screen;
	renderer_start_thread(screen->renderer, send_job_done, screen);
}

void screen_loop_finish(struct screen_loop *screen)
{
	output_destroy(screen->output);
	renderer_destroy(screen->renderer);
	uv_close((uv_handle_t *)&screen->job_done, NULL);
}
