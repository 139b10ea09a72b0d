/*
 * The timers by what is asked of them, so that no request or frame has to go through them all. A
 * timer is filed anew after each change, and after the undoing of one.
 */
#include "daemon/scene/timers-private.h"

void timers_index_init(struct timers *timers)
{
	timers->table.unsaved_size = sizeof(struct timer) - offsetof(struct timer, places);
	timers->due = (struct schedule){.order = ORDER_DUE};
	timers->spent = (struct schedule){.order = ORDER_SPENT};
	for (struct object_table *group = timers->groups; group < timers->groups + GROUP_COUNT;
	     group++)
		object_table_init_set(group);
}

void timers_index_finish(struct timers *timers)
{
	schedule_finish(&timers->due);
	schedule_finish(&timers->spent);
	for (struct object_table *group = timers->groups; group < timers->groups + GROUP_COUNT;
	     group++)
		object_table_finish(group);
}

/* When its next event may be announced. Once the pins have lapsed, that is when it happens. */
static int64_t due_ns(const struct timers *timers, const struct timer *timer)
{
	int64_t at_ns = timer_event_ns(timer);
	int64_t lapse_ns = timers->pinned_ns + PIN_LIMIT_NS;

	if (timer_is_pinned(timers, timer) && at_ns < lapse_ns && timers->scene->now_ns < lapse_ns)
		return lapse_ns;
	return at_ns;
}

/* Since when it could make room for another, or NEVER. One that was restored as expired goes last.
 */
static int64_t spent_ns(const struct timer *timer)
{
	if (timer_state(timer) != TIMER_EXPIRED || timer->options.persist || timer_is_idle(timer))
		return NEVER;
	return timer->finished_ns == NEVER ? NEVER - 1 : timer->finished_ns;
}

static void set_member(struct timers *timers, enum timer_group which, struct timer *timer,
		       bool belongs)
{
	struct object_table *group = &timers->groups[which];
	struct member *member = belongs ? object_table_join(group, timer->object.name)
					: object_table_find(group, timer->object.name);

	if (!member)
		return;
	timers->kept_known &= which != GROUP_PERSISTENT;
	member->object.owner = timer->object.owner;
	if (belongs)
		member->data = timer;
	else
		object_table_remove(group, member);
}

void timer_file(struct timers *timers, struct timer *timer)
{
	schedule_set(&timers->due, timer, due_ns(timers, timer));
	schedule_set(&timers->spent, timer, spent_ns(timer));
	set_member(timers, GROUP_SHOWABLE, timer, !timer->options.hidden);
	set_member(timers, GROUP_IDLE, timer, timer_is_idle(timer));
	set_member(timers, GROUP_PERSISTENT, timer, timer->options.persist);
	set_member(timers, GROUP_CLAIMED, timer, timer->object.owner || timer->holds > 0);
}

void timer_unfile(struct timers *timers, struct timer *timer)
{
	schedule_set(&timers->due, timer, NEVER);
	schedule_set(&timers->spent, timer, NEVER);
	for (enum timer_group which = 0; which < GROUP_COUNT; which++)
		set_member(timers, which, timer, false);
}

void timers_reschedule(struct timers *timers, const struct object_table *names)
{
	FOR_EACH_OBJECT(const struct object, object, names) {
		struct timer *timer = object_table_find(&timers->table, object->name);

		if (timer)
			schedule_set(&timers->due, timer, due_ns(timers, timer));
	}
}

int64_t timers_next_wake_ns(const struct scene *scene)
{
	struct timers *timers = scene->timers;

	if (timers->pins_changed)
		timers_reschedule(timers, &timers->pinned);
	timers->pins_changed = false;
	return schedule_first_ns(&timers->due);
}

const struct object_table *timers_persistent(const struct scene *scene)
{
	return &scene->timers->groups[GROUP_PERSISTENT];
}

/* One that is out of sight, and will stay so, is left out from then on. */
int64_t timers_each_shown(const struct scene *scene,
			  void (*visit)(const struct timer *timer, const struct timer_view *view,
					void *data),
			  void *data)
{
	struct object_table *showable = &scene->timers->groups[GROUP_SHOWABLE];
	int64_t change_ns = NEVER;

	FOR_EACH_OBJECT(struct member, member, showable) {
		struct timer_view view = timer_view(member->data, scene->now_ns);

		if (view.next_change_ns < change_ns)
			change_ns = view.next_change_ns;
		if (view.shown)
			visit(member->data, &view, data);
		else if (view.next_change_ns == NEVER)
			object_table_remove(showable, member);
	}
	return change_ns;
}
