/* The timers as time passes: expiry, recharging and warnings. */
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/scene/timer/once.h"
#include "daemon/scene/timers-private.h"
#include "protocol/field.h"

/* However often a timer expires, it flashes fewer than three times a second. */
#define FINISH_GAP_NS (400 * NS_PER_MS)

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
}

struct timers *timers_create(struct scene *scene)
{
	static const struct object_type timer_kind = {"timer", sizeof(struct timer), LIMIT_TIMERS,
						      finish_timer};
	struct timers *timers = memory_new(sizeof(*timers));

	timers->scene = scene;
	object_table_init(&timers->table, &timer_kind, &scene->undo_log);
	timers_index_init(timers);
	object_table_init_set(&timers->pinned);
	object_table_init_set(&timers->kept_images);
	object_table_init_set(&timers->kept_spaces);
	return timers;
}

void timers_destroy(struct timers *timers)
{
	if (!timers)
		return;
	object_table_finish(&timers->table);
	timers_index_finish(timers);
	object_table_finish(&timers->pinned);
	object_table_finish(&timers->kept_images);
	object_table_finish(&timers->kept_spaces);
	styles_finish(&timers->styles);
	free(timers);
}

struct object_table *timers_table(const struct scene *scene)
{
	return &scene->timers->table;
}

struct styles *timers_styles(const struct scene *scene)
{
	return &scene->timers->styles;
}

static void undo_insert(void *timers, void *timer)
{
	timer_unfile(timers, timer);
}

struct timer *timers_insert(struct timers *timers, const char *name, struct problem *problem)
{
	static const struct undo_action action = {undo_insert, NULL};
	struct timer *timer = object_table_insert(&timers->table, name, problem);

	if (timer)
		undo_log_record(&timers->scene->undo_log, &action, timers, timer);
	return timer;
}

/* It is recorded before the timer's bytes are saved, and so is called after they are put back. */
static void undo_change(void *timers, void *timer)
{
	timer_file(timers, timer);
}

void timer_note_drift(struct timers *timers, const struct timer *timer, enum timers_drift drift)
{
	if (timer->options.persist && drift > timers->drift)
		timers->drift = drift;
}

void timer_emit(struct timers *timers, const struct timer *timer, const char *type)
{
	struct buffer fields = {0};

	field_text(&fields, "name", timer->object.name);
	if (strcmp(type, "timer.charged") == 0)
		field_integer(&fields, "charges", timer->charges);
	scene_emit(timers->scene, type, timer->object.name, memory_check(fields.data));
	buffer_finish(&fields);
}

enum timer_state timer_open(struct timers *timers, struct timer *timer, bool stored)
{
	static const struct undo_action action = {undo_change, NULL};
	struct scene *scene = timers->scene;
	bool pinned = timer_is_pinned(timers, timer);
	int64_t now_ns = scene->now_ns;

	if (stored && pinned && now_ns < timers->pinned_ns + PIN_LIMIT_NS)
		now_ns = timers->pinned_ns > timer->since_ns ? timers->pinned_ns : timer->since_ns;

	if (stored)
		scene->needs_disk |= timer->options.persist || pinned;
	else
		timer_note_drift(timers, timer, DRIFT_TIME);
	undo_log_record(&scene->undo_log, &action, timers, timer);
	object_table_edit(&timers->table, timer);
	timer->remaining_ns = timer_remaining_ns(timer, now_ns);
	timer->since_ns = now_ns;
	return timer_state(timer);
}

void timer_rewind(struct timer *timer)
{
	timer->remaining_ns = timer->duration_ns;
	timer->charges = timer->options.charges - 1;
	timer->expired = false;
	timer->warned = false;
}

static void reach_zero(struct timers *timers, struct timer *timer)
{
	int most = timer->options.charges;
	bool recharges = timer->duration_ns > 0 && !timer->gauge;

	if (timer->charges < most) {
		timer->charges = recharges ? timer->charges + 1 : most;
		if (most > 1)
			timer_emit(timers, timer, "timer.charged");
	}
	if (timer->charges < most) {
		timer->remaining_ns = timer->duration_ns;
		timer->warned = false;
		return;
	}

	timer->expired = true;
	if (timer->finished_ns == NEVER || timer->since_ns - timer->finished_ns >= FINISH_GAP_NS)
		timer->finished_ns = timer->since_ns;
	timer_emit(timers, timer, "timer.expired");
	if (timer->options.repeat && recharges)
		timer_rewind(timer);
	else
		timer_note_drift(timers, timer, DRIFT_EXPIRY);
}

void timer_close(struct timers *timers, struct timer *timer, enum timer_state before)
{
	if (timer_state(timer) == TIMER_EXPIRED && !timer->expired)
		reach_zero(timers, timer);
	if (timer->remaining_ns > 0) {
		timer->expired = false;
		if (timer->charges >= timer->options.charges)
			timer->charges = timer->options.charges - 1;
	}
	if (timer->remaining_ns > timer->options.warn_ns)
		timer->warned = false;

	if (timer_state(timer) == TIMER_RUNNING) {
		if (before != TIMER_RUNNING)
			scene_emit(timers->scene, TIMER_EVENT_RUNNING, timer->object.name, "");
		if (timer_warning_is_ahead(timer) &&
		    timer->remaining_ns <= timer->options.warn_ns) {
			timer->warned = true;
			timer_emit(timers, timer, "timer.warning");
		}
	}
	if (timer_is_ticking(timer))
		timer_note_drift(timers, timer, DRIFT_TIME);
	timer_file(timers, timer);
}

void timer_remove(struct timers *timers, struct timer *timer)
{
	timer_open(timers, timer, true);
	timer_emit(timers, timer, "timer.cancelled");
	timer_unfile(timers, timer);
	object_table_remove(&timers->table, timer);
}

static void skip_unannounced_rounds(struct timers *timers, struct timer *timer, int64_t announced)
{
	if (!timer->options.repeat || timer->remaining_ns != timer->duration_ns ||
	    timer->charges != timer->options.charges - 1)
		return;

	int64_t round_ns = timer_time_of_ns(timer, 0) - timer->since_ns;
	int64_t rounds = (timers->scene->now_ns - timer->since_ns) / round_ns;
	if (rounds <= announced)
		return;
	timer->since_ns += (rounds - announced) * round_ns;
	timer_file(timers, timer);
}

static void make_next_event(struct timers *timers, struct timer *timer)
{
	int64_t at_ns = timer_event_ns(timer);

	object_table_edit(&timers->table, timer);
	timer->remaining_ns = timer_warning_is_ahead(timer) ? timer->options.warn_ns : 0;
	timer->since_ns = at_ns;
	timer_close(timers, timer, TIMER_RUNNING);
}

void timers_advance(struct scene *scene)
{
	struct timers *timers = scene->timers;

	if (timers_next_wake_ns(scene) > scene->now_ns)
		return;
	timers_reschedule(timers, &timers->pinned); /* the pins may have lapsed */

	size_t count = schedule_count_due(&timers->due, scene->now_ns);
	int64_t rounds = count * ROUNDS_EACH > ROUNDS_IN_ALL ? (int64_t)(ROUNDS_IN_ALL / count)
							     : ROUNDS_EACH;
	while (schedule_first_ns(&timers->due) <= scene->now_ns) {
		struct timer *timer = schedule_first(&timers->due);

		make_next_event(timers, timer);
		skip_unannounced_rounds(timers, timer, rounds);
	}
}
