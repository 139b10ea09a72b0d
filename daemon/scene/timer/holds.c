#include "daemon/scene/timer/holds.h"

#include <sys/param.h>

#include "daemon/memory.h"
#include "daemon/scene/timer/edit.h"
#include "daemon/scene/timer/usage.h"

/* What these do to a persistent timer is written later, with its running time. */
static enum timer_state open_now(struct timers *timers, struct timer *timer)
{
	timer_note_unsaved(timers, timer, UNSAVED_TIME);
	return timer_open(timers, timer, timers->scene->now_ns);
}

static bool has_stopped(const struct timer *timer)
{
	return timer->armed || (timer->remaining_ns == 0 && !timer_is_stopwatch(timer));
}

static void restart(struct timers *timers, struct timer *timer)
{
	bool stopped = has_stopped(timer);

	timer_rewind(timer);
	timer->object.is_tainted =
		timer->has_tainted_change || timers->scene->undo_log.cause.is_tainted;
	timer->armed = false;
	if (stopped)
		timer_emit(timers, timer, EVENT_TIMER_STARTED);
}

void timers_activity(struct scene *scene)
{
	struct timers *timers = timers_of(scene);

	FOR_EACH_OBJECT(struct timer, timer, &timers->table) {
		if (timer->options.persist && scene->undo_log.cause.is_tainted)
			continue;

		bool restarts = timer_is_idle(timer) && !timer->gauge &&
				(timer->options.reset_on_input || has_stopped(timer));
		if (!restarts && !timer->options.log)
			continue;
		enum timer_state before = open_now(timers, timer);
		if (restarts)
			restart(timers, timer);
		if (timer->options.log)
			usage_note_input(timers, timer);
		timer_close(timers, timer, before);
	}
}

struct holding {
	struct timers *timers;
	uint64_t holder;
};

static struct hold *find_hold(struct hold *holds, unsigned count, uint64_t holder)
{
	for (unsigned i = 0; i < count; i++)
		if (holds[i].holder == holder)
			return &holds[i];
	return NULL;
}

static void add_hold(struct scene *scene, struct hold **holds, unsigned *count, uint64_t holder)
{
	*holds = memory_resize(*holds, *count + 1, sizeof(**holds));
	(*holds)[(*count)++] =
		(struct hold){scene_note_owner(scene, holder), 1, scene->undo_log.by_draw_client,
			      .since_ns = scene->now_ns};
}

static int hold_one(void *object, void *data)
{
	struct timer *timer = object;
	const struct holding *holding = data;
	struct hold *hold = find_hold(timer->holders, timer->holds, holding->holder);

	if (hold) {
		hold->count++;
		return 0;
	}

	enum timer_state before = open_now(holding->timers, timer);
	add_hold(holding->timers->scene, &timer->holders, &timer->holds, holding->holder);
	if (before != TIMER_PAUSED)
		timer_emit(holding->timers, timer, EVENT_TIMER_PAUSED);
	timer_close(holding->timers, timer, before);
	return 0;
}

int timers_hold(struct scene *scene, const char *pattern, uint64_t holder, struct problem *problem)
{
	struct holding holding = {timers_of(scene), holder};

	return object_table_each(timers_table(scene), pattern, hold_one, &holding, problem);
}

/* A timer that is waiting for its next visitor goes on waiting. */
static bool restarts_on_release(const struct timer *timer)
{
	return timer->options.reset_on_input && !timer->gauge &&
	       !(timer->options.arm_on_input && has_stopped(timer));
}

static void drop_hold(struct timers *timers, struct timer *timer, struct hold *hold)
{
	enum timer_state before = open_now(timers, timer);

	*hold = timer->holders[--timer->holds];
	if (timer_state(timer) != TIMER_PAUSED)
		timer_emit(timers, timer, EVENT_TIMER_RESUMED);
	if (timer->holds == 0 && restarts_on_release(timer))
		restart(timers, timer);
	timer_close(timers, timer, before);
}

static int release_one(void *object, void *data)
{
	struct timer *timer = object;
	const struct holding *holding = data;
	struct hold *hold = find_hold(timer->holders, timer->holds, holding->holder);

	if (hold && --hold->count == 0)
		drop_hold(holding->timers, timer, hold);
	return 0;
}

int timers_release(struct scene *scene, const char *pattern, uint64_t holder,
		   struct problem *problem)
{
	struct holding holding = {timers_of(scene), holder};

	return object_table_each(timers_table(scene), pattern, release_one, &holding, problem);
}

static int refuse_run(const struct timers *timers, const struct timer *timer, uint64_t runner,
		      bool exclusive, struct problem *problem)
{
	if (timer->options.persist && !timer->options.free_play && timers->storage.loses_spent_time)
		return problem_set(problem, -EIO,
				   "the time that '%s' spends could not be stored; "
				   "'oozectl status' and the log say why",
				   timer->object.name);
	for (unsigned i = 0; exclusive && i < timer->runs; i++)
		if (timer->runners[i].is_exclusive && timer->runners[i].holder != runner)
			return problem_set(problem, -EBUSY,
					   "another meter is running the timer '%s'",
					   timer->object.name);
	return 0;
}

/* Like a resume, a run that finds no credit announces the expiry again. */
int timers_run(struct scene *scene, const char *name, uint64_t runner, bool exclusive,
	       const char *tag, struct problem *problem)
{
	struct timers *timers = timers_of(scene);
	struct timer *timer = object_table_require(&timers->table, name, problem);

	int error = timer ? refuse_run(timers, timer, runner, exclusive, problem) : -ENOENT;
	if (error)
		return error;

	enum timer_state before = open_now(timers, timer);
	if (!find_hold(timer->runners, timer->runs, runner)) {
		add_hold(scene, &timer->runners, &timer->runs, runner);
		if (before == TIMER_PAUSED && timer_state(timer) != TIMER_PAUSED)
			timer->expired = false;
	}
	find_hold(timer->runners, timer->runs, runner)->is_exclusive |= exclusive;
	usage_note_run(timers, timer, tag);
	timer_emit_stop_or_go(timers, timer, before);
	timer_close(timers, timer, before);
	return 0;
}

/* What a metered timer has spent since `from_ns` for this run alone. */
static int64_t spent_since(const struct timer *timer, const struct hold *run, int64_t from_ns)
{
	int64_t ticked_ns = MIN(timer->ticked_until_ns, timer->since_ns) -
			    MAX(from_ns, MAX(timer->ticked_from_ns, run->since_ns));

	if (!timer->options.metered || timer->runs > 1 || timer_is_stopwatch(timer) ||
	    timer->over_ns > 0 || ticked_ns <= 0)
		return 0;
	return (int64_t)MIN((double)ticked_ns * timer->options.rate, (double)LIMIT_DURATION_NS);
}

/* A cabinet is often switched off just after a game, so that game's time is written at once. */
static void drop_run(struct timers *timers, struct timer *timer, struct hold *run, int64_t ago_ns)
{
	enum timer_state before = open_now(timers, timer);
	int64_t refund_ns = spent_since(timer, run, timer->since_ns - ago_ns);

	timer->remaining_ns = MIN(timer->remaining_ns + refund_ns, LIMIT_DURATION_NS);
	timer_fit_remaining(timer);
	if (refund_ns > 0)
		timer->usage.length_ns -= (int64_t)((double)refund_ns / timer->options.rate);
	*run = timer->runners[--timer->runs];
	timer_note_unsaved(timers, timer, UNSAVED_STOP);
	timer_emit_stop_or_go(timers, timer, before);
	timer_close(timers, timer, before);
}

int timers_stop(struct scene *scene, const char *name, uint64_t runner, int64_t ago_ns,
		struct problem *problem)
{
	struct timer *timer = object_table_require(timers_table(scene), name, problem);

	if (!timer)
		return -ENOENT;

	struct hold *run = find_hold(timer->runners, timer->runs, runner);
	if (run)
		drop_run(timers_of(scene), timer, run, ago_ns);
	return 0;
}

void timers_drop_holder(struct scene *scene, uint64_t holder)
{
	struct timers *timers = timers_of(scene);

	FOR_EACH_OBJECT(struct timer, timer, &timers->table) {
		struct hold *run = find_hold(timer->runners, timer->runs, holder);
		struct hold *hold = find_hold(timer->holders, timer->holds, holder);

		if (run)
			drop_run(timers, timer, run, 0);
		if (hold)
			drop_hold(timers, timer, hold);
	}
}

/* They are swapped to the end, where a rollback, which restores the count, finds them again. */
static void drop_draw_clients(struct hold *holds, unsigned *count)
{
	for (unsigned i = *count; i-- > 0;) {
		struct hold hold = holds[i];

		if (!hold.by_draw_client)
			continue;
		holds[i] = holds[--*count];
		holds[*count] = hold;
	}
}

void timer_drop_draw_clients(struct timer *timer)
{
	drop_draw_clients(timer->holders, &timer->holds);
	if (!timer->options.open_to_run)
		drop_draw_clients(timer->runners, &timer->runs);
}

bool timer_is_open_run_of(const struct timer *timer, uint64_t runner)
{
	return timer->options.open_to_run && find_hold(timer->runners, timer->runs, runner);
}
