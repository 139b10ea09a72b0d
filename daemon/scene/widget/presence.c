#include "daemon/scene/widget/presence.h"

#include "daemon/scene/schedule/schedules.h"
#include "daemon/scene/timer/timers.h"
#include "daemon/scene/widget/widget.h"

/* `when=shown` may name a timer that has a `when` of its own, even in a circle. */
#define CHAIN_MAX 4

/* Of the panels round a timer, `get` looks at no more than this many. */
#define DEPTH_MAX 8

/* When time alone may next change one of these conditions. */
static int64_t conditions_change_ns(const struct timer *timer, const struct timer_view *view,
				    unsigned conditions)
{
	const struct timer_options *options = &timer->options;
	int64_t first_ns = timer_time_of_ns(timer, 0);

	if (conditions & WHEN_WARNING && options->warn_ns < view->remaining_ns)
		lower_time(&first_ns, timer_time_of_ns(timer, options->warn_ns));
	if (conditions & WHEN_SHOWN && options->show_last_ns < view->remaining_ns)
		lower_time(&first_ns, timer_time_of_ns(timer, options->show_last_ns));
	if (conditions & WHEN_SHOWN && view->finish_age_ns >= 0)
		lower_time(&first_ns, timer->finished_ns + TIMER_FINISH_NS);
	return first_ns;
}

static bool holds(const struct scene *scene, const struct placement *placement,
		  const struct timer *self, int64_t *change_ns)
{
	for (int i = 0; i < CHAIN_MAX && placement->when; i++) {
		const struct timer *timer =
			*placement->timer ? object_table_find(timers_table(scene), placement->timer)
					  : self;
		if (!timer)
			return timers_conditions(scene, placement->timer, NULL, NULL) &
			       placement->when;

		struct timer_view view = timer_view(timer, scene->now_ns);
		unsigned met = timers_conditions(scene, timer->object.name, timer, &view) &
			       placement->when;
		lower_time(change_ns, conditions_change_ns(timer, &view, placement->when));
		if (met != WHEN_SHOWN)
			return met != 0;
		placement = &timer->options.placement;
		if (!schedules_allow(scene, placement->during))
			return false;
		self = timer;
	}
	return true;
}

bool presence_is_on(const struct scene *scene, const struct placement *placement,
		    const struct timer *self, int64_t *change_ns)
{
	return !placement->hidden && schedules_allow(scene, placement->during) &&
	       holds(scene, placement, self, change_ns);
}

int64_t presence_timer_switch_ns(const struct timer *timer, const struct timer_view *view)
{
	return conditions_change_ns(timer, view, WHEN_SHOWN);
}

const char *presence_unkept_advice(const struct scene *scene, const struct object *object,
				   const struct placement *placement, bool under_modal)
{
	if (placement->pressable != PRESSABLE_YES)
		return NULL;
	if (object->changed_by_draw_client && scene->unkept_advice[UNKEPT_OF_DRAW_CLIENT])
		return scene->unkept_advice[UNKEPT_OF_DRAW_CLIENT];
	return scene->unkept_advice[under_modal || placement->modal ? UNKEPT_UNDER_MODAL
								    : UNKEPT_ALONE];
}

bool presence_timer_is_on(const struct scene *scene, const struct timer *timer, const char **advice)
{
	const struct placement *placement = &timer->options.placement;
	bool on = presence_is_on(scene, placement, timer, &(int64_t){NEVER});
	bool under_modal = false;

	for (int i = 0; i < DEPTH_MAX && on && *placement->in; i++) {
		const struct box_widget *box =
			object_table_find(widgets_table(scene, WIDGET_BOX), placement->in);

		on = box ? presence_is_on(scene, &box->placement, NULL, &(int64_t){NEVER})
			 : i == 0 && timer->options.persist;
		if (!box)
			break;
		placement = &box->placement;
		under_modal |= placement->modal != MODAL_NO;
	}
	*advice = presence_unkept_advice(scene, &timer->object, &timer->options.placement,
					 under_modal);
	return on && !*advice;
}
