/* The timers as a kind of the scene: their beginning and end, and what passing time does. */
#include <stdlib.h>

#include "daemon/scene/reference.h"
#include "daemon/scene/timer/commands.h"
#include "daemon/scene/timer/edit.h"
#include "daemon/scene/timer/holds.h"

/* After a jump of the clock, repeating timers announce only their latest rounds, so as to catch up.
 */
enum {
	ROUNDS_EACH = 128,
	ROUNDS_IN_ALL = 2 * LIMIT_TIMERS
};

static void finish_timer(void *object)
{
	struct timer *timer = object;

	once_list_destroy(timer->once);
	free(timer->holders);
	free(timer->runners);
}

static const struct object_type timer_type = {
	"timer", sizeof(struct timer), LIMIT_TIMERS, finish_timer,
	.unsaved_size = sizeof(struct timer) - offsetof(struct timer, deadline)};
static const struct object_type pin_type = {"pin", sizeof(struct pin), .limit = SIZE_MAX};

static void init(struct scene *scene)
{
	struct timers *timers = timers_of(scene);

	timers->scene = scene;
	timers->spent.by_name = timers->drawn.by_name = true;
	STAILQ_INIT(&timers->journal);
	timers->asked_ns = NEVER;
}

static void finish(struct scene *scene)
{
	struct timers *timers = timers_of(scene);

	once_set_clear(&timers->stored_ids);
	journal_clear(&timers->journal);
	buffer_finish(&timers->ended_usage);
	styles_finish(&timers->sections);
	styles_finish(&timers->styles);
}

static void skip_unannounced_rounds(struct timers *timers, struct timer *timer, int64_t announced)
{
	if (!timer->options.repeat || timer->until.is_daily || timer->refilled_ns > 0 ||
	    timer->next_duration_ns > 0 || timer->remaining_ns != timer->duration_ns ||
	    timer->charges != timer->options.charges - 1)
		return;

	int64_t round_ns = timer_time_of_ns(timer, 0) - timer->since_ns;
	int64_t rounds = (timers->scene->now_ns - timer->since_ns) / round_ns;
	if (rounds <= announced)
		return;
	timer->since_ns += (rounds - announced) * round_ns;
	timers_reschedule(timers, timer);
}

static void make_next_event(struct timers *timers, struct timer *timer)
{
	int64_t at_ns = timer_event_ns(timer);

	object_table_edit(&timers->table, timer);
	timer->remaining_ns = timer_warning_is_ahead(timer) ? timer->options.warn_ns : 0;
	timer->since_ns = at_ns;
	timer_close(timers, timer, TIMER_RUNNING);
}

static int64_t next_wake_ns(const struct scene *scene)
{
	const struct deadline *first = deadlines_first(&timers_of(scene)->due);

	return first ? first->at_ns : NEVER;
}

static void advance(struct scene *scene, int64_t from_ns)
{
	struct timers *timers = timers_of(scene);

	if (next_wake_ns(scene) > scene->now_ns)
		return;
	timers_reschedule_named(timers, &timers->pins); /* they may have lapsed */

	size_t count = deadlines_count_due(&timers->due, scene->now_ns);
	int64_t rounds = count * ROUNDS_EACH > ROUNDS_IN_ALL ? (int64_t)(ROUNDS_IN_ALL / count)
							     : ROUNDS_EACH;
	while (next_wake_ns(scene) <= scene->now_ns) {
		struct timer *timer = (struct timer *)deadlines_first(&timers->due)->object;

		make_next_event(timers, timer);
		skip_unannounced_rounds(timers, timer, rounds);
	}
}

static void date_changed(struct scene *scene)
{
	struct timers *timers = timers_of(scene);

	FOR_EACH_OBJECT(struct timer, timer, &timers->table) {
		if (!timer->until.date_ns)
			continue;

		enum timer_state before = timer_open(timers, timer, scene->now_ns);
		if (timer->remaining_ns > 0)
			until_follow(&timer->until, scene_date_ns(scene),
				     timer->finished_ns != NEVER);
		timer_follow_until(timers, timer);
		timer_close(timers, timer, before);
	}
}

static void drop_owner(struct scene *scene, uint64_t owner)
{
	timers_cancel_owned(scene, owner);
	timers_drop_holder(scene, owner);
}

const struct scene_kind timer_kind = {
	.size = sizeof(struct timers),
	.tables = {{offsetof(struct timers, table), .type = &timer_type},
		   {offsetof(struct timers, pins), .type = &pin_type, .no_undo = true},
		   {offsetof(struct timers, persistent), .type = &reference_type},
		   {offsetof(struct timers, followed), .type = &reference_type}},
	.init = init,
	.finish = finish,
	.advance = advance,
	.next_wake_ns = next_wake_ns,
	.clear = timers_clear,
	.drop_owner = drop_owner,
	.date_changed = date_changed,
};
