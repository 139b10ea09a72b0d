#include "daemon/frame-loop.h"

enum {
	STEPS_PER_SECOND = 60
};

/* Far short of what 64 bits of nanoseconds hold. */
#define MANUAL_CLOCK_LIMIT_NS (NS_PER_SECOND * 86400 * 365 * 100)

static int64_t clock_ns(const struct frame_loop *frame_loop)
{
	if (!frame_loop->manual)
		return (int64_t)(uv_hrtime() - frame_loop->epoch_ns);

	/* Rounded up, so that a step always reaches its tick, and sixty make exactly a second. */
	int64_t odd_ns = frame_loop->steps % STEPS_PER_SECOND * NS_PER_SECOND;
	return frame_loop->advanced_ns + frame_loop->steps / STEPS_PER_SECOND * NS_PER_SECOND +
	       (odd_ns + STEPS_PER_SECOND - 1) / STEPS_PER_SECOND;
}

/* The date can be set at any time. Under the manual clock it is read once, and then moves with it.
 */
static void read_date(struct scene *scene, int64_t now_ns)
{
	struct timespec date;

	clock_gettime(CLOCK_REALTIME, &date);
	scene->date_offset_ns = date.tv_sec * NS_PER_SECOND + date.tv_nsec - now_ns;
}

void frame_loop_sync(struct frame_loop *frame_loop)
{
	int64_t now_ns = clock_ns(frame_loop);

	if (!frame_loop->manual || frame_loop->scene->date_offset_ns == 0)
		read_date(frame_loop->scene, now_ns);
	frame_loop->changed |= scene_next_wake_ns(frame_loop->scene) <= now_ns;
	scene_advance(frame_loop->scene, now_ns);
}

void frame_loop_invalidate(struct frame_loop *frame_loop)
{
	frame_loop->changed = true;
}

static void draw(struct frame_loop *frame_loop)
{
	frame_loop_sync(frame_loop);
	frame_loop->changed = false;

	const struct frame *frame = renderer_draw(frame_loop->renderer, frame_loop->scene);
	frame_loop->frames += pixman_region32_not_empty(frame->damage) != 0;
	frame_loop->next_draw_ns =
		frame_loop->manual
			? NEVER
			: renderer_next_change_ns(frame_loop->renderer, frame_loop->scene);
	output_present(frame_loop->output, frame);
}

void frame_loop_draw(struct frame_loop *frame_loop)
{
	frame_loop->frame_requested = false;
	draw(frame_loop);
}

void frame_loop_flush(struct frame_loop *frame_loop)
{
	if (frame_loop->manual && frame_loop->changed)
		draw(frame_loop);
}

int frame_loop_move_clock(struct frame_loop *frame_loop, int64_t duration_ns, int steps,
			  struct problem *problem)
{
	if (!frame_loop->manual)
		return problem_set(problem, -EINVAL, "'clock' needs a daemon with --clock manual");
	if (clock_ns(frame_loop) > MANUAL_CLOCK_LIMIT_NS)
		return problem_set(problem, -E2BIG, "the manual clock stops at 100 years");
	frame_loop_flush(frame_loop); /* a fade starts with the first frame that shows it */
	frame_loop->advanced_ns += duration_ns;
	frame_loop->steps += steps;
	frame_loop_invalidate(frame_loop);
	frame_loop_sync(frame_loop);
	return 0;
}

static void on_timer(uv_timer_t *timer)
{
	struct frame_loop *frame_loop = timer->data;

	frame_loop->timer_ns = NEVER;
	frame_loop_sync(frame_loop);
}

static void wake_at(struct frame_loop *frame_loop, int64_t wake_ns)
{
	if (frame_loop->manual && wake_ns > frame_loop->scene->now_ns)
		wake_ns = NEVER;
	if (wake_ns == frame_loop->timer_ns)
		return;

	frame_loop->timer_ns = wake_ns;
	if (wake_ns == NEVER) {
		uv_timer_stop(&frame_loop->timer);
		return;
	}
	int64_t wait_ns = wake_ns - clock_ns(frame_loop);
	uv_update_time(frame_loop->timer.loop);
	uv_timer_start(&frame_loop->timer, on_timer,
		       wait_ns > 0 ? (uint64_t)(wait_ns / NS_PER_MS) + 1 : 0, 0);
}

static int64_t earlier(int64_t a_ns, int64_t b_ns)
{
	return a_ns < b_ns ? a_ns : b_ns;
}

static void on_prepare(uv_prepare_t *prepare)
{
	struct frame_loop *frame_loop = prepare->data;
	int64_t wake_ns = frame_loop->before_sleep
				  ? frame_loop->before_sleep(frame_loop->before_sleep_data)
				  : NEVER;

	if (!frame_loop->frame_requested &&
	    (frame_loop->changed || frame_loop->next_draw_ns <= frame_loop->scene->now_ns)) {
		frame_loop->frame_requested = true;
		output_request_frame(frame_loop->output);
	}
	if (!frame_loop->frame_requested)
		wake_ns = earlier(wake_ns, frame_loop->next_draw_ns);
	wake_at(frame_loop, earlier(wake_ns, scene_next_wake_ns(frame_loop->scene)));
}

void frame_loop_init(struct frame_loop *frame_loop, uv_loop_t *loop, struct scene *scene,
		     bool manual)
{
	*frame_loop = (struct frame_loop){
		.scene = scene,
		.renderer = renderer_create(),
		.manual = manual,
		.epoch_ns = uv_hrtime(),
		.timer_ns = NEVER,
		.next_draw_ns = NEVER,
	};
	uv_prepare_init(loop, &frame_loop->prepare);
	uv_timer_init(loop, &frame_loop->timer);
	frame_loop->prepare.data = frame_loop;
	frame_loop->timer.data = frame_loop;
	uv_prepare_start(&frame_loop->prepare, on_prepare);
}

void frame_loop_finish(struct frame_loop *frame_loop)
{
	uv_close((uv_handle_t *)&frame_loop->prepare, NULL);
	uv_close((uv_handle_t *)&frame_loop->timer, NULL);
	renderer_destroy(frame_loop->renderer);
}
