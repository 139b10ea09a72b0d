#include "daemon/scene/timer/change.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/memory.h"
#include "daemon/scene/timer/edit.h"
#include "daemon/scene/timer/holds.h"
#include "protocol/field.h"

static void set_progress(struct timer *timer, double progress)
{
	if (timer->duration_ns == 0)
		timer->duration_ns = NS_PER_SECOND;

	int64_t remaining_ns = llround((1 - progress) * (double)timer->duration_ns);
	if (remaining_ns > timer->duration_ns)
		remaining_ns = timer->duration_ns;
	timer->gauge = true;
	timer->gauge_progress = progress;
	timer->refilled_ns = 0;
	timer->remaining_ns = remaining_ns == 0 && progress < 1 ? 1 : remaining_ns;
}

/* The number of spent charges stays, of those that the timer had at `most`. */
static void set_options(struct timers *timers, struct timer *timer,
			const struct timer_change *change, int most)
{
	timer_refer(timers, timer, -1);
	timer->options = *change->options;
	timer_refer(timers, timer, 1);
	timer->object.owner = scene_note_owner(timers->scene, change->owner);
	timer->charges = MAX(timer->charges + timer->options.charges - most, 0);
	if (!timer->options.overtime && !timer_is_stopwatch(timer))
		timer->over_ns = 0;
	if (timer->options.persist) {
		timer_drop_draw_clients(timer);
		object_table_adopt(&timers->table, timer);
	}
	if (change->sets_progress)
		set_progress(timer, change->progress);
}

static void start(struct timers *timers, struct timer *timer, const struct timer_change *change)
{
	int most = timer->options.charges;

	timer->duration_ns = change->recharging ? MAX(timer->remaining_ns, change->duration_ns)
						: change->duration_ns;
	timer->next_duration_ns = 0;
	timer->paused = change->paused;
	timer->gauge = false;
	if (change->recharging) {
		timer->charges--;
		timer->refilled_ns = 0;
	} else {
		timer_rewind(timer);
		timer->charges = 0;
		most = 1;
	}
	set_options(timers, timer, change, most);
	timer->until = change->until;
	if (timer->until.date_ns)
		timer_follow_until(timers, timer);
	timer->armed = timer->options.arm_on_input && !change->recharging;
	timer_emit(timers, timer, EVENT_TIMER_STARTED);
}

static void use(struct timers *timers, struct timer *timer)
{
	if (timer->remaining_ns > 0 && !timer->gauge)
		timer->charges = MAX(timer->charges - 1, 0);
	else
		timer_rewind(timer);
	timer->gauge = timer->armed = false;
	timer_emit(timers, timer, EVENT_TIMER_STARTED);
}

/* Resuming at zero announces the expiry again: a game that starts with no credit must stop. */
static void set_paused(struct timers *timers, struct timer *timer, bool paused)
{
	if (timer->paused != paused)
		timer_emit(timers, timer, paused ? EVENT_TIMER_PAUSED : EVENT_TIMER_RESUMED);
	timer->paused = paused;
	if (!paused)
		timer->expired = false;
}

static void set(struct timers *timers, struct timer *timer, const struct timer_change *change,
		enum timer_state before)
{
	set_options(timers, timer, change, timer->options.charges);
	timer->armed &= timer->options.arm_on_input;
	if (!change->sets_paused || change->paused == timer->paused)
		timer_emit_stop_or_go(timers, timer, before);
	if (change->sets_paused)
		set_paused(timers, timer, change->paused);
}

static void add(struct timers *timers, struct timer *timer, const struct timer_change *change)
{
	const char *source = timers->scene->undo_log.cause.source;
	struct buffer fields = {0};
	int64_t balance_ns = timer->remaining_ns - timer->over_ns + change->added_ns;

	/* An empty timer's sweep is full again, and what it restarts from stays, if it has that. */
	if (timer->remaining_ns == 0 && balance_ns > 0 && timer->duration_ns > 0 && !timer->gauge)
		timer->refilled_ns = balance_ns;
	if (timer_is_stopwatch(timer)) {
		timer->over_ns = MAX(timer->over_ns + change->added_ns, 0);
	} else {
		timer->remaining_ns = MAX(balance_ns, 0);
		timer->over_ns = timer->options.overtime ? MAX(-balance_ns, 0) : 0;
	}
	if (change->added_ns)
		timer->until.date_ns = 0;
	timer_fit_remaining(timer);
	if (timer->gauge)
		timer->gauge_progress =
			1 - (double)timer->remaining_ns / (double)timer->duration_ns;
	if (change->once.id && !timer->options.persist)
		once_list_add(&timer->once, &change->once, &timers->scene->undo_log);

	field_text(&fields, "name", timer->object.name);
	field_duration(&fields, "added", change->added_ns);
	field_duration(&fields, "remaining", timer->remaining_ns);
	if (change->is_paid && change->once.value && *change->once.value)
		field_text(&fields, "value", change->once.value);
	field_text(&fields, "source", source ? source : "config");
	timer_emit_fields(timers, timer, EVENT_TIMER_ADDED, memory_check(fields.data));
	buffer_finish(&fields);
}

static int64_t stored_ns(const struct timer *timer)
{
	return timer->options.persist ? timer->remaining_ns : -1;
}

static bool changes_references(const struct timer *timer, const struct timer_change *change)
{
	const struct timer_options *old = &timer->options;
	const struct timer_options *new = change->options;

	if (!new)
		return change->kind == TIMER_CHANGE_CANCEL;
	return old->persist != new->persist || strcmp(old->icon, new->icon) != 0 ||
	       strcmp(old->placement.space, new->placement.space) != 0 ||
	       strcmp(old->placement.in, new->placement.in) != 0;
}

/* A start leaves nothing of earlier changes. */
static void note_taint(struct timer *timer, const struct timer_change *change, bool is_tainted)
{
	if (change->kind == TIMER_CHANGE_START)
		timer->object.is_tainted = timer->has_tainted_change =
			is_tainted || timer->object.by_draw_client;
	else
		timer->has_tainted_change |= is_tainted;
}

bool timer_change_apply(struct scene *scene, const struct timer_change *change)
{
	struct timers *timers = timers_of(scene);
	struct timer *timer = object_table_find(&timers->table, change->name);

	if (!timer && change->kind == TIMER_CHANGE_START)
		timer = timers_insert(timers, change->name);
	if (!timer)
		return false;

	bool is_idle_pause = change->kind == TIMER_CHANGE_PAUSE && change->paused == timer->paused;
	enum timer_state before = timer_open(timers, timer, timer_request_ns(timers, timer));
	struct journal_entry entry = {*change, stored_ns(timer),
				      .changes_references = changes_references(timer, change)};

	note_taint(timer, change, scene->undo_log.cause.is_tainted);
	switch (change->kind) {
	case TIMER_CHANGE_START:
		start(timers, timer, change);
		break;
	case TIMER_CHANGE_USE:
		use(timers, timer);
		break;
	case TIMER_CHANGE_SET:
		set(timers, timer, change, before);
		break;
	case TIMER_CHANGE_PAUSE:
		set_paused(timers, timer, change->paused);
		break;
	case TIMER_CHANGE_ADD:
		add(timers, timer, change);
		break;
	case TIMER_CHANGE_CANCEL:
		timer_emit(timers, timer, EVENT_TIMER_CANCELLED);
		break;
	}

	entry.after_ns = change->kind == TIMER_CHANGE_CANCEL ? -1 : stored_ns(timer);
	entry.is_stored = (entry.before_ns >= 0 || entry.after_ns >= 0) && !is_idle_pause;
	if (change->kind != TIMER_CHANGE_ADD && journal_entry_change_ns(&entry) < 0)
		timers->wiped_ns =
			MIN(timers->wiped_ns, INT64_MAX / 2) - journal_entry_change_ns(&entry);
	if (entry.is_stored || timers->journals_everything)
		journal_add(&timers->journal, &entry);
	if (change->kind == TIMER_CHANGE_CANCEL)
		timer_remove(timers, timer);
	else
		timer_close(timers, timer, before);
	return true;
}
