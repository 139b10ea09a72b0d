#include "daemon/scene/timer/edit.h"

#include <string.h>

#include "daemon/memory.h"
#include "daemon/scene/image.h"
#include "protocol/field.h"

/* However often a timer expires, it flashes fewer than three times a second. */
#define FINISH_GAP_NS (400 * NS_PER_MS)

static void unschedule(void *timers, void *object)
{
	struct timer *timer = object;

	schedule_set(NULL, &timer->appointment, &timer->object, NEVER);
	schedule_set(NULL, &timer->drawn, &timer->object, NEVER);
}

void timer_refer(struct timers *timers, const struct timer *timer, int change)
{
	const struct timer_options *options = &timer->options;

	references_change(&images_of(timers->scene)->references, options->icon, change,
			  options->persist);
	references_change(&spaces_of(timers->scene)->references, options->placement.space, change,
			  options->persist);
}

struct timer *timers_insert(struct timers *timers, const char *name, struct problem *problem)
{
	static const struct undo_action action = {unschedule, NULL};
	struct timer *timer = object_table_insert(&timers->table, name, problem);

	if (timer)
		undo_log_record(&timers->scene->undo_log, &action, timers, timer);
	return timer;
}

/* It is recorded before the timer's bytes are saved, and so is called after they are put back. */
static void undo_change(void *timers, void *timer)
{
	timers_reschedule(timers, timer);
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

void timer_touch(struct timers *timers, const struct timer *timer, bool pauses)
{
	timers->scene->needs_disk = true;
	journal_touch(&timers->journal, timer, pauses);
}

enum timer_state timer_open(struct timers *timers, struct timer *timer, enum cause cause)
{
	static const struct undo_action action = {undo_change, NULL};
	struct scene *scene = timers->scene;
	int64_t now_ns = scene->now_ns;

	if (cause != CAUSE_PASSING && timers->asked_ns < now_ns && timer_is_ticking(timer) &&
	    (timer->options.persist || timers_find_pin(timers, timer)))
		now_ns = timers->asked_ns > timer->since_ns ? timers->asked_ns : timer->since_ns;

	if (cause == CAUSE_PASSING)
		timer_note_drift(timers, timer, DRIFT_TIME);
	else if (timer->options.persist)
		timer_touch(timers, timer, cause == CAUSE_PAUSE);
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
		timer_note_drift(timers, timer, DRIFT_STOP);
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
	timers_reschedule(timers, timer);
}

int64_t timer_stored_ns(const struct timer *timer)
{
	return timer->options.persist ? timer->remaining_ns : -1;
}

void timer_note_taking(struct timers *timers, const struct timer *timer, enum taking_kind kind,
		       int64_t before_ns, int64_t after_ns)
{
	struct taking taking = {kind, .timer = timer->object.name};

	if (before_ns < 0 && after_ns < 0)
		return;
	taking.remaining_ns = after_ns < 0 ? 0 : after_ns;
	taking.change_ns = taking.remaining_ns - (before_ns < 0 ? 0 : before_ns);
	journal_note(&timers->journal, &taking);
}

void timer_remove(struct timers *timers, struct timer *timer)
{
	timer_open(timers, timer, CAUSE_REQUEST);
	timer_note_taking(timers, timer, TAKING_CANCEL, timer_stored_ns(timer), -1);
	timer_emit(timers, timer, "timer.cancelled");
	unschedule(timers, timer);
	timer_refer(timers, timer, -1);
	object_table_remove(&timers->table, timer);
}

void timer_emit_stop_or_go(struct timers *timers, const struct timer *timer,
			   enum timer_state before)
{
	bool stopped = timer_state(timer) == TIMER_PAUSED;

	if (stopped != (before == TIMER_PAUSED))
		timer_emit(timers, timer, stopped ? "timer.paused" : "timer.resumed");
}

struct timer *timers_restore(struct scene *scene, const struct timer *stored,
			     struct problem *problem)
{
	struct timers *timers = timers_of(scene);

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
	timer_refer(timers, timer, 1);
	timer->since_ns = scene->now_ns;
	timer->finished_ns = NEVER;

	/* A hold, which is not stored, may have put off a warning or an expiry. */
	timer_close(timers, timer, timer_state(timer));
	return timer;
}

void timers_forget_drift(struct scene *scene)
{
	timers_of(scene)->drift = DRIFT_NONE;
	FOR_EACH_OBJECT(const struct timer, timer, timers_table(scene))
		if (timer_is_ticking(timer))
			timer_note_drift(timers_of(scene), timer, DRIFT_TIME);
}
