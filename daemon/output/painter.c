#include "daemon/output/painter.h"

#include "common/clock.h"
#include "daemon/handle.h"

#define QUICK_SHARE_OF_PERIOD 4
#define RECHECK_MS 100
#define RARE_RECHECK_MS 2000 /* a marquee is covered all over, so each check reads it all */
#define BUSY_RECHECK_MS 16
#define BUSY_RECHECKS 60

static void draw(struct painter *painter)
{
	painter->frame_wanted = false;
	painter->draw_began_ns = (int64_t)uv_hrtime();
	painter->listener->draw(painter->data);
}

static void note_draw_cost(struct painter *painter)
{
	int64_t *costs = painter->draw_costs_ns;

	if (!painter->draw_began_ns)
		return;
	costs[2] = costs[1];
	costs[1] = costs[0];
	costs[0] = (int64_t)uv_hrtime() - painter->draw_began_ns;
	painter->draw_began_ns = 0;
}

static void on_early_timer(uv_timer_t *timer)
{
	struct painter *painter = timer->data;

	painter->drawn_early = true;
	draw(painter);
}

static void plan_early_draw(struct painter *painter)
{
	int64_t period_ns = painter->pacer.period_ns;
	int64_t cost_ns = NEVER;

	/* The least, because one slow frame is more likely the scheduler's doing. */
	for (size_t i = 0; i < sizeof painter->draw_costs_ns / sizeof cost_ns; i++)
		if (painter->draw_costs_ns[i] < cost_ns)
			cost_ns = painter->draw_costs_ns[i];
	if (cost_ns <= period_ns / QUICK_SHARE_OF_PERIOD || !painter->vblank_ns ||
	    painter->drawn_early || painter->ticking)
		return;

	int64_t since_ns = (int64_t)uv_hrtime() - painter->vblank_ns;
	int64_t delay_ns = period_ns - since_ns % period_ns - 3 * cost_ns;
	uv_timer_start(painter->early_timer, on_early_timer,
		       delay_ns > 0 ? (uint64_t)(delay_ns / NS_PER_MS) : 0, 0);
}

static void on_recheck_timer(uv_timer_t *timer)
{
	struct painter *painter = timer->data;

	painter->quiet_rechecks += painter->quiet_rechecks < BUSY_RECHECKS;
	pixman_region32_union(&painter->unpainted, &painter->unpainted, &painter->covered);
	pacer_arm(&painter->pacer);
}

/* Nothing tells us when the other user of a framebuffer paints over the overlay. */
static void plan_recheck(struct painter *painter)
{
	uint64_t quiet_ms = painter->surface->is_rarely_repainted ? RARE_RECHECK_MS : RECHECK_MS;

	if (!pixman_region32_not_empty(&painter->covered))
		uv_timer_stop(painter->recheck_timer);
	else if (!uv_is_active((uv_handle_t *)painter->recheck_timer))
		uv_timer_start(painter->recheck_timer, on_recheck_timer,
			       painter->quiet_rechecks < BUSY_RECHECKS ? BUSY_RECHECK_MS : quiet_ms,
			       0);
}

static void paint(struct painter *painter)
{
	struct surface *surface = painter->surface;

	if (!surface || !pixman_region32_not_empty(&painter->unpainted) ||
	    !frame_is_readable(&painter->frame) ||
	    painter->frame.columns != surface->layout.screen.columns ||
	    painter->frame.rows != surface->layout.screen.rows)
		return;
	if (surface_paint(surface, &painter->frame, &painter->unpainted))
		painter->quiet_rechecks = 0;
	pixman_region32_clear(&painter->unpainted);
	if (surface->needs_flush)
		painter->listener->flush(painter->data);
	if (surface->save_under)
		plan_recheck(painter);
}

static void on_tick(void *data, bool at_vblank)
{
	struct painter *painter = data;

	uv_timer_stop(painter->early_timer);
	painter->vblank_ns = at_vblank ? (int64_t)uv_hrtime() : 0;
	painter->ticking = true;
	if (painter->frame_wanted && !painter->drawn_early)
		draw(painter);
	painter->ticking = painter->drawn_early = false;
	paint(painter);
	if (painter->frame_wanted)
		painter_request_frame(painter);
}

void painter_init(struct painter *painter, uv_loop_t *loop, const struct painter_listener *listener,
		  void *data)
{
	*painter = (struct painter){
		.listener = listener,
		.data = data,
		.early_timer = handle_new_timer(loop, painter),
		.recheck_timer = handle_new_timer(loop, painter),
		.quiet_rechecks = BUSY_RECHECKS,
	};
	pacer_init(&painter->pacer, loop, on_tick, painter);
	pixman_region32_init(&painter->covered);
	pixman_region32_init(&painter->unpainted);
}

void painter_finish(struct painter *painter)
{
	pacer_finish(&painter->pacer);
	handle_destroy(painter->early_timer);
	handle_destroy(painter->recheck_timer);
	surface_destroy(painter->surface);
	pixman_region32_fini(&painter->covered);
	pixman_region32_fini(&painter->unpainted);
}

void painter_set_surface(struct painter *painter, struct surface *surface)
{
	pacer_follow(&painter->pacer, surface ? surface->card : -1, surface ? surface->crtc_id : 0);
	uv_timer_stop(painter->recheck_timer);
	surface_destroy(painter->surface);
	painter->surface = surface;
	pixman_region32_copy(&painter->unpainted, &painter->covered);
	paint(painter);
}

void painter_request_frame(struct painter *painter)
{
	painter->frame_wanted = true;
	pacer_arm(&painter->pacer);
	plan_early_draw(painter);
}

void painter_present(struct painter *painter, const struct frame *frame)
{
	bool resized =
		frame->columns != painter->frame.columns || frame->rows != painter->frame.rows;

	note_draw_cost(painter);
	painter->frame = *frame;
	painter->frame.damage = painter->frame.covered = NULL;
	pixman_region32_copy(&painter->covered, (pixman_region32_t *)frame->covered);
	if (!painter->surface)
		return;
	pixman_region32_union(&painter->unpainted, &painter->unpainted,
			      (pixman_region32_t *)(resized ? frame->covered : frame->damage));
	if (painter->ticking || !pixman_region32_not_empty(&painter->unpainted))
		return;

	/* The next draw must wait until this one is copied, or slow frames would never show. */
	painter->drawn_early = true;
	uv_timer_stop(painter->early_timer);
	pacer_arm(&painter->pacer);
}
