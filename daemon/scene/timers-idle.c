/* What input and holds do to timers. Neither waits for the disk: holds end with the daemon. */
#include <stdlib.h>

#include "daemon/memory.h"
#include "daemon/scene/timers-private.h"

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
	struct timers *timers = scene->timers;

	scene->undo_log.effort += EFFORT_LOOK * timers->groups[GROUP_IDLE].count;
	FOR_EACH_OBJECT(const struct member, member, &timers->groups[GROUP_IDLE]) {
		struct timer *timer = member->data;

		if (timer->gauge || (!timer->options.reset_on_input && !has_stopped(timer)))
			continue;
		scene->undo_log.effort += EFFORT_VISIT;
		enum timer_state before = timer_open(timers, timer, false);
		restart(timers, timer);
		timer_close(timers, timer, before);
	}
}

struct holding {
	struct timers *timers;
	uint64_t holder;
};

static struct hold *find_hold(const struct timer *timer, uint64_t holder)
{
	for (unsigned i = 0; i < timer->holds; i++)
		if (timer->holders[i].holder == holder)
			return &timer->holders[i];
	return NULL;
}

static int hold_one(void *object, void *data)
{
	struct timer *timer = object;
	const struct holding *holding = data;
	struct hold *hold = find_hold(timer, holding->holder);

	if (hold) {
		hold->count++;
		return 0;
	}

	enum timer_state before = timer_open(holding->timers, timer, false);
	timer->holders = memory_resize(timer->holders, timer->holds + 1, sizeof(*timer->holders));
	timer->holders[timer->holds++] = (struct hold){holding->holder, 1};
	if (before != TIMER_PAUSED)
		timer_emit(holding->timers, timer, "timer.paused");
	timer_close(holding->timers, timer, before);
	return 0;
}

int timers_hold(struct scene *scene, const char *pattern, uint64_t holder, struct problem *problem)
{
	struct holding holding = {scene->timers, scene_note_owner(scene, holder)};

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
	enum timer_state before = timer_open(timers, timer, false);

	*hold = timer->holders[--timer->holds];
	if (timer_state(timer) != TIMER_PAUSED)
		timer_emit(timers, timer, "timer.resumed");
	if (timer->holds == 0 && restarts_on_release(timer))
		restart(timers, timer);
	timer_close(timers, timer, before);
}

static int release_one(void *timer, void *data)
{
	const struct holding *holding = data;
	struct hold *hold = find_hold(timer, holding->holder);

	if (hold && --hold->count == 0)
		drop_hold(holding->timers, timer, hold);
	return 0;
}

int timers_release(struct scene *scene, const char *pattern, uint64_t holder,
		   struct problem *problem)
{
	struct holding holding = {scene->timers, holder};

	return object_table_each(timers_table(scene), pattern, release_one, &holding, problem);
}

void timers_release_all(struct timers *timers, uint64_t holder)
{
	FOR_EACH_OBJECT(const struct member, member, &timers->groups[GROUP_CLAIMED]) {
		struct hold *hold = find_hold(member->data, holder);
		if (hold)
			drop_hold(timers, member->data, hold);
	}
}
