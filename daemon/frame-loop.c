#include "daemon/frame-loop.h"

#include <stdlib.h>
#include <sys/param.h>

#include "daemon/log.h"
#include "daemon/memory/budget.h"
#include "daemon/scene/sight/cone.h"

enum {
	STEPS_PER_SECOND = 60
};

/* Far short of what 64 bits of nanoseconds hold. */
#define MANUAL_CLOCK_LIMIT_NS (NS_PER_SECOND * 86400 * 365 * 100)

/* How long the loop waits for the painting, so that an ordinary frame meets its vblank. */
#define PATIENCE_NS (4 * NS_PER_MS)

/* A frame that takes longer is followed by as long a rest, which leaves the game a processor. */
#define SLOW_FRAME_NS (50 * NS_PER_MS)
#define REST_MAX_NS (500 * NS_PER_MS)

/* A sketch holds the loop up. What it takes beyond PATIENCE_NS is given back so many times. */
#define REST_PER_SKETCH 4

/* A client that replaces something large in every frame causes only this many trims. */
#define TRIM_SPACING_MS 1000

/* The date and the clock run at the same speed, so any greater difference is a step. */
#define STEP_NS (2 * NS_PER_MS)

#define SLOW_SHOWN_NS NS_PER_SECOND
#define WARNING_SPACING_NS (60 * NS_PER_SECOND)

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
	frame_loop->changed = true;
	scene_set_date(frame_loop->scene, date_ns);
}

void frame_loop_sync(struct frame_loop *frame_loop)
{
	int64_t now_ns = clock_ns(frame_loop);

	frame_loop->changed |= scene_next_wake_ns(frame_loop->scene) <= now_ns;
	scene_advance(frame_loop->scene, now_ns);
	if (!frame_loop->manual)
		follow_date(frame_loop);
}

void frame_loop_invalidate(struct frame_loop *frame_loop)
{
	frame_loop->changed = true;
}

void frame_loop_lay_out(struct frame_loop *frame_loop)
{
	renderer_lay_out(frame_loop->renderer, frame_loop->scene, NULL);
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

static void begin_frame(struct frame_loop *frame_loop)
{
	frame_loop_sync(frame_loop);
	frame_loop->changed = false;
	frame_loop->drawing = true;
	frame_loop->began_ns = frame_loop->scene->now_ns;
	sight_prepare_frame(frame_loop->scene);
	renderer_begin(frame_loop->renderer, frame_loop->scene);
	wake_waiters(frame_loop); /* it may have withdrawn a job that one of them waits for */
	frame_loop->sketch_ns = clock_ns(frame_loop) - frame_loop->began_ns;
}

static bool may_warn(const struct frame_loop *frame_loop, int64_t *next_ns)
{
	if (clock_ns(frame_loop) < *next_ns)
		return false;
	*next_ns = clock_ns(frame_loop) + WARNING_SPACING_NS;
	return true;
}

static void rest_if_slow(struct frame_loop *frame_loop)
{
	int64_t now_ns = clock_ns(frame_loop);
	int64_t took_ns = now_ns - frame_loop->began_ns;
	int64_t rest_ns = MAX(took_ns > SLOW_FRAME_NS ? took_ns : 0,
			      REST_PER_SKETCH * (frame_loop->sketch_ns - PATIENCE_NS));

	if (frame_loop->manual || rest_ns == 0)
		return;
	frame_loop->resting_until_ns = now_ns + earlier(rest_ns, REST_MAX_NS);
	if (rest_ns <= SLOW_FRAME_NS)
		return;
	frame_loop->slow_until_ns = frame_loop->resting_until_ns + SLOW_SHOWN_NS;
	frame_loop->dropped += (uint64_t)((frame_loop->resting_until_ns - frame_loop->began_ns) /
					  (NS_PER_SECOND / STEPS_PER_SECOND));
	if (may_warn(frame_loop, &frame_loop->next_slow_warning_ns))
		log_warning("drawing: a frame took %d ms, so frames are dropped; show fewer or "
			    "smaller things",
			    (int)(took_ns / NS_PER_MS));
}

static void warn_if_incomplete(struct frame_loop *frame_loop)
{
	bool incomplete = renderer_is_incomplete(frame_loop->renderer);

	if (incomplete && !frame_loop->was_incomplete &&
	    may_warn(frame_loop, &frame_loop->next_incomplete_warning_ns))
		log_warning("drawing: some things are left out, for want of room; show fewer or "
			    "smaller things, or raise [limits] memory");
	frame_loop->was_incomplete = incomplete;
}

static void end_frame(struct frame_loop *frame_loop, int64_t patience_ns)
{
	const struct frame *frame =
		frame_loop->drawing ? renderer_end(frame_loop->renderer, patience_ns) : NULL;

	if (!frame)
		return;
	frame_loop->drawing = false;
	frame_loop->frames += pixman_region32_not_empty(frame->damage) != 0;
	frame_loop->next_draw_ns =
		frame_loop->manual ? NEVER : renderer_next_change_ns(frame_loop->renderer);
	output_present(frame_loop->output, frame);
	rest_if_slow(frame_loop);
	warn_if_incomplete(frame_loop);
}

static void send_job_done(void *data)
{
	uv_async_send(&((struct frame_loop *)data)->job_done);
}

static void on_job_done(uv_async_t *job_done)
{
	struct frame_loop *frame_loop = job_done->data;

	frame_loop->changed |= renderer_is_late(frame_loop->renderer);
	end_frame(frame_loop, 0);
	wake_waiters(frame_loop);
}

/* An output that has just taken over may ask in the middle of a frame, and gets that one. */
void frame_loop_draw(struct frame_loop *frame_loop)
{
	frame_loop->frame_requested = false;
	if (frame_loop->drawing)
		return;
	begin_frame(frame_loop);
	end_frame(frame_loop, PATIENCE_NS);
}

void frame_loop_flush(struct frame_loop *frame_loop)
{
	if (!frame_loop->manual)
		return;
	end_frame(frame_loop, NEVER);
	if (frame_loop->changed)
		begin_frame(frame_loop);
	end_frame(frame_loop, NEVER);
}

const char *frame_loop_status(const struct frame_loop *frame_loop)
{
	int64_t now_ns = clock_ns(frame_loop);

	if (renderer_is_incomplete(frame_loop->renderer))
		return "incomplete";
	if (now_ns < frame_loop->slow_until_ns ||
	    (frame_loop->drawing && now_ns - frame_loop->began_ns > SLOW_FRAME_NS))
		return "slow";
	return "ok";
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
	int64_t due_ns = frame_loop->changed ? 0 : frame_loop->next_draw_ns;

	if (memory_needs_trim() && !uv_is_active((uv_handle_t *)&frame_loop->trim))
		uv_timer_start(&frame_loop->trim, on_trim, TRIM_SPACING_MS, 0);
	if (frame_loop->frame_requested || frame_loop->drawing)
		due_ns = NEVER;
	if (due_ns < frame_loop->resting_until_ns)
		due_ns = frame_loop->resting_until_ns;
	if (due_ns <= frame_loop->scene->now_ns) {
		frame_loop->frame_requested = true;
		output_request_frame(frame_loop->output);
	} else {
		wake_ns = earlier(wake_ns, due_ns);
	}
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
	follow_date(frame_loop);
	uv_prepare_init(loop, &frame_loop->prepare);
	uv_timer_init(loop, &frame_loop->timer);
	uv_timer_init(loop, &frame_loop->trim);
	uv_async_init(loop, &frame_loop->job_done, on_job_done);
	renderer_start_thread(frame_loop->renderer, send_job_done, frame_loop);
	frame_loop->job_done.data = frame_loop;
	frame_loop->prepare.data = frame_loop;
	frame_loop->timer.data = frame_loop;
	uv_prepare_start(&frame_loop->prepare, on_prepare);
}

void frame_loop_finish(struct frame_loop *frame_loop)
{
	uv_close((uv_handle_t *)&frame_loop->prepare, NULL);
	uv_close((uv_handle_t *)&frame_loop->timer, NULL);
	uv_close((uv_handle_t *)&frame_loop->trim, NULL);
	renderer_destroy(frame_loop->renderer);
	uv_close((uv_handle_t *)&frame_loop->job_done, NULL);
}
