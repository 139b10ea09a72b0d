#include "daemon/frame-loop.h"

#include <stdlib.h>

#include "daemon/memory/budget.h"
#include "daemon/scene/sight/cone.h"

enum {
	STEPS_PER_SECOND = 60
};

/* Far short of what 64 bits of nanoseconds hold. */
#define MANUAL_CLOCK_LIMIT_NS (NS_PER_SECOND * 86400 * 365 * 100)

/* A client that replaces something large in every frame causes only this many trims. */
#define TRIM_SPACING_MS 1000

/* The date and the clock run at the same speed, so any greater difference is a step. */
#define STEP_NS (2 * NS_PER_MS)

static int64_t earlier(int64_t a_ns, int64_t b_ns)
{
	return a_ns < b_ns ? a_ns : b_ns;
}

static int64_t clock_ns(const struct frame_loop *frame_loop)
{
	if (!frame_loop->manual)
		return (int64_t)(uv_hrtime() - frame_loop->epoch_ns);

	/* Rounded up, so that a step always reaches its tick, and sixty make exactly a second. */
	int64_t odd_ns = frame_loop->steps % STEPS_PER_SECOND * NS_PER_SECOND;
	return frame_loop->advanced_ns + frame_loop->steps / STEPS_PER_SECOND * NS_PER_SECOND +
	       (odd_ns + STEPS_PER_SECOND - 1) / STEPS_PER_SECOND;
}

/* The date is read between two readings of the clock, so a delay is never taken for a step. */
static void follow_date(struct frame_loop *frame_loop)
{
	struct scene *scene = frame_loop->scene;
	struct timespec date;

	clock_gettime(CLOCK_REALTIME, &date);

	int64_t date_ns = date.tv_sec * NS_PER_SECOND + date.tv_nsec;
	int64_t ahead_ns = date_ns - scene_date_ns(scene);
	if (llabs(ahead_ns) < STEP_NS)
		return;

	int64_t delay_ns = clock_ns(frame_loop) - scene->now_ns;
	if (ahead_ns < 0 || ahead_ns - delay_ns >= STEP_NS)
		frame_loop_set_date(frame_loop, date_ns - delay_ns);
}

void frame_loop_set_date(struct frame_loop *frame_loop, int64_t date_ns)
{
	frame_loop_invalidate(frame_loop);
	scene_set_date(frame_loop->scene, date_ns);
}

void frame_loop_sync(struct frame_loop *frame_loop)
{
	int64_t now_ns = clock_ns(frame_loop);

	if (scene_next_wake_ns(frame_loop->scene) <= now_ns)
		frame_loop_invalidate(frame_loop);
	scene_advance(frame_loop->scene, now_ns);
	if (!frame_loop->manual)
		follow_date(frame_loop);
}

void frame_loop_invalidate(struct frame_loop *frame_loop)
{
	FOR_EACH_SCREEN(screen, frame_loop) {
		screen->changed = true;
		screen->laid_out_until_ns = 0;
	}
}

void frame_loop_lay_out(struct frame_loop *frame_loop)
{
	screen_loop_lay_out(&frame_loop->screens[0], NULL);
}

void frame_loop_wait(struct frame_loop *frame_loop, struct frame_waiter *waiter)
{
	frame_loop_stop_waiting(waiter);
	LIST_INSERT_HEAD(&frame_loop->waiters, waiter, link);
	waiter->waiting = true;
}

void frame_loop_stop_waiting(struct frame_waiter *waiter)
{
	if (waiter->waiting)
		LIST_REMOVE(waiter, link);
	waiter->waiting = false;
}

static void wake_waiters(struct frame_loop *frame_loop)
{
	for (struct frame_waiter *waiter; (waiter = LIST_FIRST(&frame_loop->waiters));) {
		frame_loop_stop_waiting(waiter);
		waiter->wake(waiter->data);
	}
}

void frame_loop_flush(struct frame_loop *frame_loop)
{
	FOR_EACH_SCREEN(screen, frame_loop)
		if (frame_loop->manual)
			screen_loop_flush(screen);
}

int frame_loop_move_clock(struct frame_loop *frame_loop, int64_t duration_ns, int steps,
			  struct problem *problem)
{
	if (!frame_loop->manual)
		return problem_set(problem, -EINVAL, "'clock' needs a daemon with --clock manual");
	if (clock_ns(frame_loop) > MANUAL_CLOCK_LIMIT_NS)
		return problem_set(problem, -E2BIG, "the manual clock stops at 100 years");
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
	sight_work_on_backlog(frame_loop->scene);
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

static void on_trim(uv_timer_t *timer)
{
	memory_trim();
}

static void on_prepare(uv_prepare_t *prepare)
{
	struct frame_loop *frame_loop = prepare->data;
	int64_t wake_ns = frame_loop->before_sleep
				  ? frame_loop->before_sleep(frame_loop->before_sleep_data)
				  : NEVER;

	if (memory_needs_trim() && !uv_is_active((uv_handle_t *)&frame_loop->trim))
		uv_timer_start(&frame_loop->trim, on_trim, TRIM_SPACING_MS, 0);
	FOR_EACH_SCREEN(screen, frame_loop)
		wake_ns = earlier(wake_ns, screen_loop_schedule(screen));
	wake_at(frame_loop, earlier(wake_ns, scene_next_wake_ns(frame_loop->scene)));
}

void frame_loop_add_screen(struct frame_loop *frame_loop, size_t index)
{
	static const struct screen_clock clock = {clock_ns, frame_loop_sync, wake_waiters};
	struct screen_loop *screen = &frame_loop->screens[index];

	screen->frame_loop = frame_loop;
	screen->clock = &clock;
	screen->manual = frame_loop->manual;
	screen->scene = frame_loop->scene;
	screen->index = index;
	screen_loop_init(screen, frame_loop->timer.loop);
}

void frame_loop_init(struct frame_loop *frame_loop, uv_loop_t *loop, struct scene *scene,
		     bool manual)
{
	frame_loop->scene = scene;
	frame_loop->manual = manual;
	frame_loop->epoch_ns = uv_hrtime();
	frame_loop->timer_ns = NEVER;
	follow_date(frame_loop);
	uv_prepare_init(loop, &frame_loop->prepare);
	uv_timer_init(loop, &frame_loop->timer);
	uv_timer_init(loop, &frame_loop->trim);
	frame_loop->prepare.data = frame_loop;
	frame_loop->timer.data = frame_loop;
	frame_loop_add_screen(frame_loop, 0);
	uv_prepare_start(&frame_loop->prepare, on_prepare);
}

void frame_loop_finish(struct frame_loop *frame_loop)
{
	uv_close((uv_handle_t *)&frame_loop->prepare, NULL);
	uv_close((uv_handle_t *)&frame_loop->timer, NULL);
	uv_close((uv_handle_t *)&frame_loop->trim, NULL);
	FOR_EACH_SCREEN(screen, frame_loop)
		screen_loop_finish(screen);
}
