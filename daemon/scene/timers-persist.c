/* What persistence needs of the timers. The disk itself is the store's business. */
#include <string.h>

#include "daemon/scene/timers-private.h"

struct timer *timers_restore(struct scene *scene, const struct timer *stored,
			     struct problem *problem)
{
	struct timers *timers = scene->timers;

	if (roster_find(&timers->roster, stored->object.name)) {
		problem_set(problem, -EINVAL, "timer '%s' is there twice", stored->object.name);
		return NULL;
	}
	struct timer *timer = roster_insert(&timers->roster, stored->object.name, problem);
	if (!timer)
		return NULL;

	struct object object = timer->object;
	*timer = *stored;
	timer->object = object;
	timer->since_ns = scene->now_ns;
	timer->finished_ns = NEVER;
	timers->stale = true;
	if (timer_is_ticking(timer))
		timer_note_drift(timers, timer, DRIFT_TIME);
	return timer;
}

static bool keeps(const struct scene *scene, size_t option_offset, const char *name)
{
	const struct roster *roster = timers_roster(scene);

	for (size_t i = 0; i < roster->count; i++) {
		const struct timer *timer = roster_at(roster, i);
		if (timer->options.persist &&
		    strcmp((const char *)&timer->options + option_offset, name) == 0)
			return true;
	}
	return false;
}

bool timers_keep_image(const struct scene *scene, const char *name)
{
	return keeps(scene, offsetof(struct timer_options, icon), name);
}

bool timers_keep_space(const struct scene *scene, const char *name)
{
	return keeps(scene, offsetof(struct timer_options, space), name);
}

struct removal {
	struct scene *scene;
	struct roster *roster;
	bool (*keep)(const struct scene *, const char *);
};

static int remove_unless_kept(void *data, void *context)
{
	struct object *object = data;
	const struct removal *removal = context;

	if (!removal->keep(removal->scene, object->name))
		roster_remove(removal->roster, object);
	return 0;
}

int timers_remove_unkept(struct scene *scene, struct roster *roster, const char *pattern,
			 bool (*keep)(const struct scene *, const char *), struct problem *problem)
{
	struct removal removal = {scene, roster, keep};

	if (roster_find(roster, pattern) && keep(scene, pattern))
		return problem_set(problem, -EACCES, "a persistent timer uses the %s '%s'",
				   roster->kind->noun, pattern);
	return roster_each(roster, pattern, remove_unless_kept, &removal, problem);
}

enum timers_drift timers_drift(const struct scene *scene)
{
	return scene->timers->drift;
}

void timers_forget_drift(struct scene *scene)
{
	struct timers *timers = scene->timers;

	timers->drift = DRIFT_NONE;
	for (size_t i = 0; i < timers->roster.count; i++)
		if (timer_is_ticking(roster_at(&timers->roster, i)))
			timer_note_drift(timers, roster_at(&timers->roster, i), DRIFT_TIME);
}

void timers_pin(struct scene *scene)
{
	struct timers *timers = scene->timers;

	timers->pinned_ns = scene->now_ns;
	timers->stale = true;
	for (size_t i = 0; i < timers->roster.count; i++) {
		const struct timer *timer = roster_at(&timers->roster, i);
		if (timer->options.persist)
			roster_insert(&timers->pinned, timer->object.name, NULL);
	}
}

void timers_unpin(struct scene *scene)
{
	struct timers *timers = scene->timers;

	roster_drop_owner(&timers->pinned, 0);
	timers->stale = true;
}
