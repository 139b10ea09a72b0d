#include "daemon/scene/timer/edit.h"

#include <sys/param.h>

#include "daemon/memory.h"
#include "daemon/scene/image.h"
#include "daemon/scene/timer/usage.h"
#include "protocol/field.h"

/* However often a timer expires, it flashes fewer than three times a second. */
#define FINISH_GAP_NS (400 * NS_PER_MS)

static void unschedule(void *timers, void *object)
{
	struct timer *timer = object;

	deadlines_set(NULL, &timer->deadline, &timer->object, NEVER);
	deadlines_set(NULL, &timer->drawn, &timer->object, NEVER);
}

void timer_refer(struct timers *timers, const struct timer *timer, int change)
{
	const struct timer_options *options = &timer->options;

	references_change(&images_of(timers->scene)->references, options->icon, change,
			  options->persist);
	references_change(&spaces_of(timers->scene)->references, options->placement.space, change,
			  options->persist);
	if (!options->persist)
		return;
	references_change(&timers->persistent, timer->object.name, change, true);
	references_change(&timers->followed, options->placement.timer, change, true);
}

struct timer *timers_insert(struct timers *timers, const char *name)
{
	static const struct undo_action action = {unschedule, NULL};
	struct timer *timer = object_table_add(&timers->table, name);

	timer->finished_ns = NEVER;
	undo_log_record(&timers->scene->undo_log, &action, timers, timer);
	return timer;
}

void timer_remove(struct timers *timers, struct timer *timer)
{
	usage_end(timers, timer);
	unschedule(timers, timer);
	timer_refer(timers, timer, -1);
	object_table_remove(&timers->table, timer);
}

/* It is recorded before the timer's bytes are saved, and so is called after they are put back. */
static void undo_change(void *timers, void *timer)
{
	timers_reschedule(timers, timer);
}

void timer_note_unsaved(struct timers *timers, const struct timer *timer,
			enum timers_unsaved unsaved)
{
	if (timer->options.persist && unsaved > timers->unsaved)
		timers->unsaved = unsaved;
}

/* All that a draw client can do to a persistent timer is to run it, and so to spend its time. */
void timer_emit_fields(struct timers *timers, const struct timer *timer, enum event_type type,
		       const char *fields)
{
	struct object about = timer->object;

	if (timer->options.persist)
		about.is_tainted = type != EVENT_TIMER_ADDED && timer_is_run_by_draw_client(timer);
	scene_emit_about(timers->scene, type, &about, fields);
}

void timer_emit(struct timers *timers, const struct timer *timer, enum event_type type)
{
	struct buffer fields = {0};

	field_text(&fields, "name", timer->object.name);
	if (type == EVENT_TIMER_CHARGED)
		field_integer(&fields, "charges", timer->charges);
	timer_emit_fields(timers, timer, type, memory_check(fields.data));
	buffer_finish(&fields);
}

int64_t timer_request_ns(const struct timers *timers, const struct timer *timer)
{
	int64_t now_ns = timers->scene->now_ns;

	if (timers->asked_ns < now_ns && timer_is_ticking(timer) &&
	    (timer->options.persist || timers_find_pin(timers, timer)))
		return MAX(timers->asked_ns, timer->since_ns);
	return now_ns;
}

enum timer_state timer_open(struct timers *timers, struct timer *timer, int64_t at_ns)
{
	static const struct undo_action action = {undo_change, NULL};

	undo_log_record(&timers->scene->undo_log, &action, timers, timer);
	object_table_edit(&timers->table, timer);
	timer->over_ns = timer_over_ns(timer, at_ns);
	timer->remaining_ns = timer_remaining_ns(timer, at_ns);
	timer->since_ns = at_ns;
	return timer_state(timer);
}

void timer_rewind(struct timer *timer)
{
	timer->duration_ns = timer->next_duration_ns ?: timer->duration_ns;
	timer->next_duration_ns = 0;
	timer->remaining_ns = timer->duration_ns;
	timer->refilled_ns = timer->over_ns = timer->until.date_ns = 0;
	timer->charges = timer->options.charges - 1;
	timer->expired = false;
	timer->warned = false;
}

void timer_fit_remaining(struct timer *timer)
{
	int64_t *full_ns = timer->refilled_ns > 0 ? &timer->refilled_ns : &timer->duration_ns;

	*full_ns = MAX(*full_ns, timer->remaining_ns);
}

void timer_follow_until(struct timers *timers, struct timer *timer)
{
	int64_t ahead_ns = timer->until.date_ns - timers->scene->date_offset_ns - timer->since_ns;

	timer->remaining_ns = MIN(MAX(ahead_ns, 0), LIMIT_DURATION_NS);
	timer->over_ns = timer->options.overtime ? MIN(MAX(-ahead_ns, 0), LIMIT_DURATION_NS) : 0;
	timer_fit_remaining(timer);
}

static void repeat(struct timers *timers, struct timer *timer)
{
	timer_rewind(timer);
	if (!timer->until.is_daily)
		return;
	until_aim(&timer->until, timer->since_ns + timers->scene->date_offset_ns);
	timer->duration_ns = 0;
	timer_follow_until(timers, timer);
}

static void reach_zero(struct timers *timers, struct timer *timer)
{
	int most = timer->options.charges;
	bool recharges = timer->duration_ns > 0 && !timer->gauge;

	if (timer->charges < most) {
		timer->charges = recharges ? timer->charges + 1 : most;
		if (most > 1)
			timer_emit(timers, timer, EVENT_TIMER_CHARGED);
	}
	if (timer->charges < most) {
		timer->remaining_ns = timer->duration_ns;
		timer->refilled_ns = 0;
		timer->warned = false;
		return;
	}

	timer->expired = true;
	if (timer->usage.kind == USAGE_VISIT)
		usage_end(timers, timer);
	if (timer->finished_ns == NEVER || timer->since_ns - timer->finished_ns >= FINISH_GAP_NS)
		timer->finished_ns = timer->since_ns;
	timer_emit(timers, timer, EVENT_TIMER_EXPIRED);
	if (timer->options.repeat && (recharges || timer->until.is_daily))
		repeat(timers, timer);
	else
		timer_note_unsaved(timers, timer, UNSAVED_STOP);
}

static void note_ticking(struct timer *timer)
{
	bool was_ticking = timer->ticked_until_ns == NEVER;

	if (timer_is_ticking(timer) == was_ticking)
		return;
	if (!was_ticking)
		timer->ticked_from_ns = timer->since_ns;
	timer->ticked_until_ns = was_ticking ? timer->since_ns : NEVER;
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
			scene_emit(timers->scene, EVENT_TIMER_RUNNING, timer->object.name, "");
		if (timer_warning_is_ahead(timer) &&
		    timer->remaining_ns <= timer->options.warn_ns) {
			timer->warned = true;
			timer_emit(timers, timer, EVENT_TIMER_WARNING);
		}
	}
	note_ticking(timer);
	usage_follow(timers, timer);
	if ((!timer_is_ticking(timer) && !timer_counts_over(timer)) || timer->options.rate != 1)
		timer->until.date_ns = 0;
	if (timer_is_ticking(timer) || timer_counts_over(timer))
		timer_note_unsaved(timers, timer, UNSAVED_TIME);
	timers_reschedule(timers, timer);
}

void timer_emit_stop_or_go(struct timers *timers, const struct timer *timer,
			   enum timer_state before)
{
	bool stopped = timer_state(timer) == TIMER_PAUSED;

	if (stopped != (before == TIMER_PAUSED))
		timer_emit(timers, timer, stopped ? EVENT_TIMER_PAUSED : EVENT_TIMER_RESUMED);
}
