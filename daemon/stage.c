#include "daemon/stage.h"

enum {
	STEPS_PER_SECOND = 60
};

/* Far short of what 64 bits of nanoseconds hold. */
#define MANUAL_CLOCK_LIMIT_NS (NS_PER_SECOND * 86400 * 365 * 100)

static int64_t clock_ns(const struct stage *stage)
{
	if (!stage->manual)
		return (int64_t)(uv_hrtime() - stage->epoch_ns);

	/* Rounded up, so that a step always reaches its tick, and sixty make exactly a second. */
	int64_t odd_ns = stage->steps % STEPS_PER_SECOND * NS_PER_SECOND;
	return stage->advanced_ns + stage->steps / STEPS_PER_SECOND * NS_PER_SECOND +
	       (odd_ns + STEPS_PER_SECOND - 1) / STEPS_PER_SECOND;
}

void stage_sync(struct stage *stage)
{
	int64_t now_ns = clock_ns(stage);

	stage->changed |= scene_next_wake_ns(stage->scene) <= now_ns;
	scene_advance(stage->scene, now_ns);
}

void stage_touch(struct stage *stage)
{
	stage->changed = true;
}

static void draw(struct stage *stage)
{
	stage_sync(stage);
	stage->changed = false;

	const struct frame *frame = renderer_draw(stage->renderer, stage->scene);
	stage->frames += pixman_region32_not_empty(frame->damage) != 0;
	stage->next_draw_ns =
		stage->manual ? NEVER : renderer_next_change_ns(stage->renderer, stage->scene);
	output_present(stage->output, frame);
}

void stage_frame(struct stage *stage)
{
	stage->frame_requested = false;
	draw(stage);
}

void stage_flush(struct stage *stage)
{
	if (stage->manual && stage->changed)
		draw(stage);
}

int stage_move_clock(struct stage *stage, int64_t duration_ns, int steps, struct problem *problem)
{
	if (!stage->manual)
		return problem_set(problem, -EINVAL, "'clock' needs a daemon with --clock manual");
	if (clock_ns(stage) > MANUAL_CLOCK_LIMIT_NS)
		return problem_set(problem, -E2BIG, "the manual clock stops at 100 years");
	stage->advanced_ns += duration_ns;
	stage->steps += steps;
	stage_touch(stage);
	stage_sync(stage);
	return 0;
}

static void on_timer(uv_timer_t *timer)
{
	struct stage *stage = timer->data;

	stage->timer_ns = NEVER;
	stage_sync(stage);
}

static void wake_at(struct stage *stage, int64_t wake_ns)
{
	if (stage->manual && wake_ns > stage->scene->now_ns)
		wake_ns = NEVER;
	if (wake_ns == stage->timer_ns)
		return;

	stage->timer_ns = wake_ns;
	if (wake_ns == NEVER) {
		uv_timer_stop(&stage->timer);
		return;
	}
	int64_t wait_ns = wake_ns - clock_ns(stage);
	uv_update_time(stage->timer.loop);
	uv_timer_start(&stage->timer, on_timer,
		       wait_ns > 0 ? (uint64_t)(wait_ns / NS_PER_MS) + 1 : 0, 0);
}

static int64_t earlier(int64_t a_ns, int64_t b_ns)
{
	return a_ns < b_ns ? a_ns : b_ns;
}

static void on_prepare(uv_prepare_t *prepare)
{
	struct stage *stage = prepare->data;
	int64_t wake_ns =
		stage->before_sleep ? stage->before_sleep(stage->before_sleep_data) : NEVER;

	if (!stage->frame_requested &&
	    (stage->changed || stage->next_draw_ns <= stage->scene->now_ns)) {
		stage->frame_requested = true;
		output_request_frame(stage->output);
	}
	if (!stage->frame_requested)
		wake_ns = earlier(wake_ns, stage->next_draw_ns);
	wake_at(stage, earlier(wake_ns, scene_next_wake_ns(stage->scene)));
}

void stage_init(struct stage *stage, uv_loop_t *loop, struct scene *scene, bool manual)
{
	*stage = (struct stage){
		.scene = scene,
		.renderer = renderer_create(),
		.manual = manual,
		.epoch_ns = uv_hrtime(),
		.timer_ns = NEVER,
		.next_draw_ns = NEVER,
	};
	uv_prepare_init(loop, &stage->prepare);
	uv_timer_init(loop, &stage->timer);
	stage->prepare.data = stage;
	stage->timer.data = stage;
	uv_prepare_start(&stage->prepare, on_prepare);
}

void stage_finish(struct stage *stage)
{
	uv_close((uv_handle_t *)&stage->prepare, NULL);
	uv_close((uv_handle_t *)&stage->timer, NULL);
	renderer_destroy(stage->renderer);
}
