#include "daemon/scene/timer/holds.h"

#include "daemon/memory.h"
#include "daemon/scene/timer/edit.h"

/* A connection's hold on a timer, or its run of one. */
struct hold {
	uint64_t holder;
	unsigned count;
	bool by_guest;
};

static bool has_stopped(const struct timer *timer)
{
	return timer->armed || timer->remaining_ns == 0;
}

static void restart(struct timers *timers, struct timer *timer)
{
	bool stopped = has_stopped(timer);

	timer_rewind(timer);
	timer->armed = false;
	if (stopped)
		timer_emit(timers, timer, "timer.started");
}

void timers_activity(struct scene *scene)
{
	struct timers *timers = timers_of(scene);

	scene->undo_log.effort += EFFORT_LOOK * timers->table.count;
	FOR_EACH_OBJECT(struct timer, timer, &timers->table) {
		if (timer->options.persist && scene->undo_log.by_guest)
			continue;
		if (!timer_is_idle(timer) || timer->gauge ||
		    (!timer->options.reset_on_input && !has_stopped(timer)))
			continue;
		scene->undo_log.effort += EFFORT_VISIT;
		enum timer_state before = timer_open(timers, timer, CAUSE_PASSING);
		restart(timers, timer);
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
		(struct hold){scene_note_owner(scene, holder), 1, scene->undo_log.by_guest};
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

	enum timer_state before = timer_open(holding->timers, timer, CAUSE_PASSING);
	add_hold(holding->timers->scene, &timer->holders, &timer->holds, holding->holder);
	if (before != TIMER_PAUSED)
		timer_emit(holding->timers, timer, "timer.paused");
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
	enum timer_state before = timer_open(timers, timer, CAUSE_PASSING);

	*hold = timer->holders[--timer->holds];
	if (timer_state(timer) != TIMER_PAUSED)
		timer_emit(timers, timer, "timer.resumed");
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

/* Like a resume, a run that finds no credit announces the expiry again. */
int timers_run(struct scene *scene, const char *name, uint64_t runner, struct problem *problem)
{
	struct timers *timers = timers_of(scene);
	struct timer *timer = object_table_require(&timers->table, name, problem);

	if (!timer)
		return -ENOENT;
	if (find_hold(timer->runners, timer->runs, runner))
		return 0;

	enum timer_state before = timer_open(timers, timer, CAUSE_PASSING);
	add_hold(scene, &timer->runners, &timer->runs, runner);
	if (before == TIMER_PAUSED && timer_state(timer) != TIMER_PAUSED)
		timer->expired = false;
	timer_emit_stop_or_go(timers, timer, before);
	timer_close(timers, timer, before);
	return 0;
}

/* A cabinet is often switched off just after a game, so that game's time is written at once. */
static void drop_run(struct timers *timers, struct timer *timer, struct hold *run)
{
	enum timer_state before = timer_open(timers, timer, CAUSE_PASSING);

	*run = timer->runners[--timer->runs];
	timer_note_drift(timers, timer, DRIFT_STOP);
	timer_emit_stop_or_go(timers, timer, before);
	timer_close(timers, timer, before);
}

void timers_drop_holder(struct scene *scene, uint64_t holder)
{
	struct timers *timers = timers_of(scene);

	FOR_EACH_OBJECT(struct timer, timer, &timers->table) {
		struct hold *run = find_hold(timer->runners, timer->runs, holder);
		struct hold *hold = find_hold(timer->holders, timer->holds, holder);

		if (run)
			drop_run(timers, timer, run);
		if (hold)
			drop_hold(timers, timer, hold);
	}
}

/* They are swapped to the end, where a rollback, which restores the count, finds them again. */
static void drop_guests(struct hold *holds, unsigned *count)
{
	for (unsigned i = *count; i-- > 0;) {
		struct hold hold = holds[i];

		if (!hold.by_guest)
			continue;
		holds[i] = holds[--*count];
		holds[*count] = hold;
	}
}

void timer_drop_guests(struct timer *timer)
{
	drop_guests(timer->holders, &timer->holds);
	drop_guests(timer->runners, &timer->runs);
}
