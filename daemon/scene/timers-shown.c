/*
 * The names of the timers that may be on show, so that a frame costs nothing for those that are
 * hidden or long expired. Any change adds a name, and it goes only between transactions, once its
 * timer is gone or at rest. So a rollback leaves too many names, and never too few.
 */
#include "daemon/scene/timers-private.h"

/* Gone timers leave their names behind for as long as no frame is drawn. */
#define NAMES_MAX (2 * LIMIT_TIMERS)

void timers_note_showable(struct timers *timers, const struct timer *timer)
{
	if (!timer->options.hidden)
		roster_add_name(&timers->showable, timer->object.name);
}

int64_t timers_each_shown(const struct scene *scene,
			  void (*visit)(const struct timer *timer, const struct timer_view *view,
					void *data),
			  void *data)
{
	struct timers *timers = scene->timers;
	int64_t change_ns = NEVER;

	ROSTER_FOR_EACH(struct object, entry, &timers->showable) {
		const struct timer *timer = roster_find(&timers->roster, entry->name);
		struct timer_view view = timer ? timer_view(timer, scene->now_ns)
					       : (struct timer_view){.next_change_ns = NEVER};

		if (view.next_change_ns < change_ns)
			change_ns = view.next_change_ns;
		if (view.shown)
			visit(timer, &view, data);
		else if (view.next_change_ns == NEVER)
			roster_remove(&timers->showable, entry);
	}
	return change_ns;
}

void timers_trim_showable(struct timers *timers)
{
	if (timers->showable.count <= NAMES_MAX)
		return;
	ROSTER_FOR_EACH(struct object, entry, &timers->showable)
		if (!roster_find(&timers->roster, entry->name))
			roster_remove(&timers->showable, entry);
}
