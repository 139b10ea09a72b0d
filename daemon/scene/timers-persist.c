/* What persistence needs of the timers. The disk itself is the store's business. */
#include <string.h>

#include "daemon/scene/timers-private.h"

struct timer *timers_restore(struct scene *scene, const struct timer *stored,
			     struct problem *problem)
{
	struct timers *timers = scene->timers;

	if (object_table_find(&timers->table, stored->object.name)) {
		problem_set(problem, -EINVAL, "timer '%s' is there twice", stored->object.name);
		return NULL;
	}
	struct timer *timer = timers_insert(timers, stored->object.name, problem);
	if (!timer)
		return NULL;

	struct object object = timer->object;
	*timer = *stored;
	timer->object = object;
	timer->since_ns = scene->now_ns;
	timer->finished_ns = NEVER;

	/* A hold, which is not stored, may have put off a warning or an expiry. */
	timer_close(timers, timer, timer_state(timer));
	return timer;
}

static void note_kept(struct timers *timers)
{
	if (timers->kept_known)
		return;
	timers->kept_known = true;
	timers->scene->undo_log.effort += EFFORT_LOOK * timers_persistent(timers->scene)->count;
	object_table_clear(&timers->kept_images);
	object_table_clear(&timers->kept_spaces);
	FOR_EACH_OBJECT(const struct member, member, timers_persistent(timers->scene)) {
		const struct timer *timer = member->data;

		object_table_join(&timers->kept_images, timer->options.icon);
		object_table_join(&timers->kept_spaces, timer->options.space);
	}
}

bool timers_keep_image(const struct scene *scene, const char *name)
{
	note_kept(scene->timers);
	return object_table_find(&scene->timers->kept_images, name) != NULL;
}

bool timers_keep_space(const struct scene *scene, const char *name)
{
	note_kept(scene->timers);
	return object_table_find(&scene->timers->kept_spaces, name) != NULL;
}

struct removal {
	struct scene *scene;
	struct object_table *table;
	bool (*keep)(const struct scene *, const char *);
};

static int remove_unless_kept(void *data, void *context)
{
	struct object *object = data;
	const struct removal *removal = context;

	if (!removal->keep(removal->scene, object->name))
		object_table_remove(removal->table, object);
	return 0;
}

int timers_remove_unkept(struct scene *scene, struct object_table *table, const char *pattern,
			 bool (*keep)(const struct scene *, const char *), struct problem *problem)
{
	struct removal removal = {scene, table, keep};

	if (object_table_find(table, pattern) && keep(scene, pattern))
		return problem_set(problem, -EACCES, "a persistent timer uses the %s '%s'",
				   table->kind->noun, pattern);
	return object_table_each(table, pattern, remove_unless_kept, &removal, problem);
}

enum timers_drift timers_drift(const struct scene *scene)
{
	return scene->timers->drift;
}

void timers_forget_drift(struct scene *scene)
{
	scene->timers->drift = DRIFT_NONE;
	FOR_EACH_OBJECT(const struct member, member, timers_persistent(scene))
		if (timer_is_ticking(member->data))
			timer_note_drift(scene->timers, member->data, DRIFT_TIME);
}

void timers_pin(struct scene *scene)
{
	scene->timers->pins_changed = true;
	FOR_EACH_OBJECT(const struct object, member, timers_persistent(scene))
		object_table_join(&scene->timers->pinned, member->name);
}

void timers_pin_to(struct scene *scene, int64_t instant_ns)
{
	scene->timers->pinned_ns = instant_ns;
	scene->timers->pins_changed = true;
}

void timers_unpin(struct scene *scene)
{
	struct object_table released = scene->timers->pinned;

	object_table_init_set(&scene->timers->pinned);
	timers_reschedule(scene->timers, &released);
	object_table_finish(&released);
}

static int note_met(void *object, void *data)
{
	struct scene *scene = data;

	scene->meets_pinned = true;
	return -EALREADY;
}

void timers_note_pinned(struct scene *scene, const char *pattern)
{
	if (!scene->meets_pinned)
		object_table_each(&scene->timers->pinned, pattern, note_met, scene, NULL);
}
