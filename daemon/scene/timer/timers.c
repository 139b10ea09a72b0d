/*
 * The scene's timers: as time passes, under requests, and under input and holds.
 *
 * Every change to a timer lies between timer_open(), which brings `remaining_ns` up to date, and
 * timer_close(), which emits what follows from the change and schedules the timer's next event.
 * The schedules are not in the undo log: a timer is scheduled anew when a change is undone.
 */
#include "daemon/scene/timer/timers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/scene/image.h"
#include "daemon/scene/timer/once.h"
#include "protocol/field.h"

/* A disk that hangs must not give free play. */
#define PIN_LIMIT_NS (2 * NS_PER_SECOND)

/* While a timer is run, the daemon wakes so often that a longer gap can only be a stall. */
#define HEARTBEAT_NS (NS_PER_SECOND / 2)
#define STALL_NS NS_PER_SECOND

/* However often a timer expires, it flashes fewer than three times a second. */
#define FINISH_GAP_NS (400 * NS_PER_MS)

/* After a jump of the clock, repeating timers announce only their latest rounds, so as to catch up.
 */
enum {
	ROUNDS_EACH = 128,
	ROUNDS_IN_ALL = 2 * LIMIT_TIMERS
};

/* A connection's hold on a timer, or its run of one. */
struct hold {
	uint64_t holder;
	unsigned count;
	bool by_guest;
};

struct pin {
	struct object object;
	int64_t asked_ns;
};

struct timers {
	struct scene *scene;
	struct object_table table;
	struct styles styles;
	struct schedule due;   /* by their next events */
	struct schedule spent; /* those that may make room for another, by when they expired */
	struct schedule drawn; /* those that a frame must look at, all at one time and so by name */

	enum timers_drift drift;
	struct journal journal;
	struct object_table pins;
	int64_t asked_ns;
	bool forgives_stalls;
};

static void finish_timer(void *object)
{
	struct timer *timer = object;

	once_list_destroy(timer->once);
	free(timer->holders);
	free(timer->runners);
}

static void *create(struct scene *scene)
{
	static const struct object_type timer_type = {"timer",
						      sizeof(struct timer),
						      LIMIT_TIMERS,
						      finish_timer,
						      sizeof(struct timer) -
							      offsetof(struct timer, appointment),
						      .is_small = true};
	static const struct object_type pin_type = {"pin", sizeof(struct pin), .limit = SIZE_MAX};
	struct timers *timers = memory_new(sizeof(*timers));

	timers->scene = scene;
	timers->spent.by_name = timers->drawn.by_name = true;
	object_table_init(&timers->table, &timer_type, &scene->undo_log);
	object_table_init(&timers->pins, &pin_type, NULL);
	journal_init(&timers->journal, &scene->undo_log);
	timers->asked_ns = NEVER;
	return timers;
}

static void destroy(void *state)
{
	struct timers *timers = state;

	object_table_finish(&timers->table);
	object_table_finish(&timers->pins);
	journal_finish(&timers->journal);
	styles_finish(&timers->styles);
	free(timers);
}

static struct timers *timers_of(const struct scene *scene)
{
	return scene_state(scene, &timer_kind);
}

struct object_table *timers_table(const struct scene *scene)
{
	return &timers_of(scene)->table;
}

const struct timer *timers_next_drawn(const struct scene *scene, const struct timer *previous)
{
	const struct appointment *next = previous ? schedule_next(&previous->drawn)
						  : schedule_first(&timers_of(scene)->drawn);

	return next ? (const struct timer *)next->object : NULL;
}

struct styles *timers_styles(const struct scene *scene)
{
	return &timers_of(scene)->styles;
}

struct journal *timers_journal(const struct scene *scene)
{
	return &timers_of(scene)->journal;
}

static const struct pin *find_pin(const struct timers *timers, const struct timer *timer)
{
	return object_table_find(&timers->pins, timer->object.name);
}

/* When its next event may be announced. Once its pin has lapsed, that is when it happens. */
static int64_t due_ns(const struct timers *timers, const struct timer *timer)
{
	const struct pin *pin = find_pin(timers, timer);
	int64_t at_ns = timer_event_ns(timer);

	if (pin && at_ns < pin->asked_ns + PIN_LIMIT_NS &&
	    timers->scene->now_ns < pin->asked_ns + PIN_LIMIT_NS)
		return pin->asked_ns + PIN_LIMIT_NS;
	return at_ns;
}

static bool is_watched_for_stalls(const struct timers *timers, const struct timer *timer)
{
	return timers->forgives_stalls && timer->runs > 0 && timer_is_ticking(timer);
}

static int64_t wake_ns(const struct timers *timers, const struct timer *timer)
{
	int64_t at_ns = due_ns(timers, timer);
	int64_t beat_ns = timers->scene->now_ns + HEARTBEAT_NS;

	return is_watched_for_stalls(timers, timer) && beat_ns < at_ns ? beat_ns : at_ns;
}

/* Of those that are spent, one that was restored as expired goes last. */
static void reschedule(struct timers *timers, struct timer *timer)
{
	const struct placement *placement = &timer->options.placement;
	bool is_drawn = !placement->hidden || placement->fade_ns > 0 || placement->blink_ns > 0;

	if (is_drawn != (timer->drawn.schedule != NULL))
		schedule_set(&timers->drawn, &timer->drawn, &timer->object, is_drawn ? 0 : NEVER);
	if (timer_state(timer) != TIMER_EXPIRED || timer->options.persist ||
	    timer->options.protected || timer_is_idle(timer))
		schedule_set(&timers->due, &timer->appointment, &timer->object,
			     wake_ns(timers, timer));
	else
		schedule_set(&timers->spent, &timer->appointment, &timer->object,
			     timer->finished_ns == NEVER ? NEVER - 1 : timer->finished_ns);
}

static void reschedule_named(struct timers *timers, const struct object_table *names)
{
	FOR_EACH_OBJECT(const struct object, object, names) {
		struct timer *timer = object_table_find(&timers->table, object->name);

		if (timer)
			reschedule(timers, timer);
	}
}

static void unschedule(void *timers, void *object)
{
	struct timer *timer = object;

	schedule_set(NULL, &timer->appointment, &timer->object, NEVER);
	schedule_set(NULL, &timer->drawn, &timer->object, NEVER);
}

/* Takes the references to its icon and its space with a `change` of 1, or gives them up with -1. */
static void refer(struct timers *timers, const struct timer *timer, int change)
{
	const struct timer_options *options = &timer->options;

	references_change(&images_of(timers->scene)->references, options->icon, change,
			  options->persist);
	references_change(&spaces_of(timers->scene)->references, options->placement.space, change,
			  options->persist);
}

static struct timer *timers_insert(struct timers *timers, const char *name, struct problem *problem)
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
	reschedule(timers, timer);
}

static void timer_note_drift(struct timers *timers, const struct timer *timer,
			     enum timers_drift drift)
{
	if (timer->options.persist && drift > timers->drift)
		timers->drift = drift;
}

static void timer_emit(struct timers *timers, const struct timer *timer, const char *type)
{
	struct buffer fields = {0};

	field_text(&fields, "name", timer->object.name);
	if (strcmp(type, "timer.charged") == 0)
		field_integer(&fields, "charges", timer->charges);
	scene_emit(timers->scene, type, timer->object.name, memory_check(fields.data));
	buffer_finish(&fields);
}

static void touch(struct timers *timers, const struct timer *timer, bool pauses)
{
	timers->scene->needs_disk = true;
	journal_touch(&timers->journal, timer, pauses);
}

enum cause {
	CAUSE_PASSING, /* input, a hold or a run: the disk hears of it later */
	CAUSE_REQUEST, /* it must reach the disk first, if the timer is persistent */
	CAUSE_PAUSE,   /* the same, but it is made even if the disk fails */
};

/* A timer that stands still changes now, so that nobody pays for the wait for the disk. */
static enum timer_state timer_open(struct timers *timers, struct timer *timer, enum cause cause)
{
	static const struct undo_action action = {undo_change, NULL};
	struct scene *scene = timers->scene;
	int64_t now_ns = scene->now_ns;

	if (cause != CAUSE_PASSING && timers->asked_ns < now_ns && timer_is_ticking(timer) &&
	    (timer->options.persist || find_pin(timers, timer)))
		now_ns = timers->asked_ns > timer->since_ns ? timers->asked_ns : timer->since_ns;

	if (cause == CAUSE_PASSING)
		timer_note_drift(timers, timer, DRIFT_TIME);
	else if (timer->options.persist)
		touch(timers, timer, cause == CAUSE_PAUSE);
	undo_log_record(&scene->undo_log, &action, timers, timer);
	object_table_edit(&timers->table, timer);
	timer->remaining_ns = timer_remaining_ns(timer, now_ns);
	timer->since_ns = now_ns;
	return timer_state(timer);
}

/* Back to its whole duration, with one charge spent. */
static void timer_rewind(struct timer *timer)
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

static void timer_close(struct timers *timers, struct timer *timer, enum timer_state before)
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
	reschedule(timers, timer);
}

/* The time that it has on the disk, or -1 if it is not persistent. */
static int64_t stored_ns(const struct timer *timer)
{
	return timer->options.persist ? timer->remaining_ns : -1;
}

/* Adds a row to the takings, unless the timer was not stored before and is not now. */
static void note_taking(struct timers *timers, const struct timer *timer, enum taking_kind kind,
			int64_t before_ns, int64_t after_ns)
{
	struct taking taking = {kind, .timer = timer->object.name};

	if (before_ns < 0 && after_ns < 0)
		return;
	taking.remaining_ns = after_ns < 0 ? 0 : after_ns;
	taking.change_ns = taking.remaining_ns - (before_ns < 0 ? 0 : before_ns);
	journal_note(&timers->journal, &taking);
}

static void timer_remove(struct timers *timers, struct timer *timer)
{
	timer_open(timers, timer, CAUSE_REQUEST);
	note_taking(timers, timer, TAKING_CANCEL, stored_ns(timer), -1);
	timer_emit(timers, timer, "timer.cancelled");
	unschedule(timers, timer);
	refer(timers, timer, -1);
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
	reschedule(timers, timer);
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
	const struct appointment *first = schedule_first(&timers_of(scene)->due);

	return first ? first->at_ns : NEVER;
}

/* Whoever runs a timer freezes the game while the daemon is silent, so that time is not charged. */
static void forgive_stall(struct timers *timers, int64_t from_ns)
{
	FOR_EACH_OBJECT(struct timer, timer, &timers->table) {
		if (!is_watched_for_stalls(timers, timer))
			continue;
		object_table_edit(&timers->table, timer);
		timer->remaining_ns = timer_remaining_ns(timer, from_ns);
		timer->since_ns = timers->scene->now_ns;
		reschedule(timers, timer);
	}
}

static void advance(struct scene *scene, int64_t from_ns)
{
	struct timers *timers = timers_of(scene);

	if (next_wake_ns(scene) > scene->now_ns)
		return;
	if (scene->now_ns - from_ns > STALL_NS)
		forgive_stall(timers, from_ns);
	reschedule_named(timers, &timers->pins); /* they may have lapsed */

	size_t count = schedule_count_due(&timers->due, scene->now_ns);
	int64_t rounds = count * ROUNDS_EACH > ROUNDS_IN_ALL ? (int64_t)(ROUNDS_IN_ALL / count)
							     : ROUNDS_EACH;
	while (next_wake_ns(scene) <= scene->now_ns) {
		struct timer *timer = (struct timer *)schedule_first(&timers->due)->object;

		if (due_ns(timers, timer) > scene->now_ns) {
			reschedule(timers, timer); /* it was only a heartbeat */
			continue;
		}
		make_next_event(timers, timer);
		skip_unannounced_rounds(timers, timer, rounds);
	}
}

/* Requests. */

/* What a request carries to each timer that it matches. */
struct change {
	struct timers *timers;
	struct problem *problem;
	const struct options *own;
	struct options options; /* the same, with their style expanded */
	uint64_t owner;
	bool force;
	bool paused;
	struct addition *addition;
};

static int change_each(struct scene *scene, const char *pattern,
		       int (*visit)(void *timer, void *data), void *data, struct problem *problem)
{
	return object_table_each(timers_table(scene), pattern, visit, data, problem);
}

/* `deed` is what would be done to it. */
static int require_force(const struct timer *timer, bool force, const char *deed,
			 struct problem *problem)
{
	if (!timer->options.protected || force)
		return 0;
	return problem_set(problem, -EACCES, "the timer '%s' is protected: to %s it, add 'force'",
			   timer->object.name, deed);
}

static int require_names(struct scene *scene, const struct options *options,
			 struct problem *problem)
{
	const struct value *icon = options_get(options, TIMER_OPTION_ICON);

	if (icon && icon->text[0] &&
	    !object_table_require(&images_of(scene)->table, icon->text, problem))
		return -ENOENT;
	return spaces_choose(scene, options_get(options, TIMER_OPTION_SPACE), NULL, problem);
}

/* Checks the timer as the request leaves it; a refusal is rolled back. */
static int check(const struct timer *timer, struct problem *problem)
{
	if (timer->options.persist && timer->object.owner)
		return problem_set(problem, -EINVAL, "'%s' cannot be both 'persist' and 'owned'",
				   timer->object.name);
	if (timer->options.repeat && timer->duration_ns == 0)
		return problem_set(problem, -EINVAL, "'repeat' needs a duration above 0");
	return 0;
}

static void set_gauge(struct timer *timer, double progress)
{
	if (timer->duration_ns == 0)
		timer->duration_ns = NS_PER_SECOND;

	int64_t remaining_ns = llround((1 - progress) * (double)timer->duration_ns);
	if (remaining_ns > timer->duration_ns)
		remaining_ns = timer->duration_ns;
	timer->gauge = true;
	timer->gauge_progress = progress;
	timer->remaining_ns = remaining_ns == 0 && progress < 1 ? 1 : remaining_ns;
}

/* They are swapped to the end, where a rollback, which restores the count, finds them again. */
static void drop_guests(struct hold *holds, unsigned *count)
{
	for (unsigned i = *count; i-- > 0;) {
		struct hold hold = holds[i];

		if (!hold.by_guest)
			continue;
		holds[i] = holds[--*count];
		holds[*count] = hold;
	}
}

static int apply(const struct change *change, struct timer *timer)
{
	const struct value *owned = options_get(&change->options, TIMER_OPTION_OWNED);
	const struct value *progress = options_get(&change->options, TIMER_OPTION_PROGRESS);

	if (options_flag(&change->options, TIMER_OPTION_PERSIST))
		touch(change->timers, timer, false);
	refer(change->timers, timer, -1);
	timer_options_apply(&timer->options, &change->options);
	timer_options_note_style(&timer->options, change->own, &change->options);
	refer(change->timers, timer, 1);
	if (timer->options.persist) {
		drop_guests(timer->holders, &timer->holds);
		drop_guests(timer->runners, &timer->runs);
	}
	scene_set_owner(change->timers->scene, &timer->object, owned, change->owner);
	if (progress)
		set_gauge(timer, progress->number);
	return check(timer, change->problem);
}

/* Keeps the number of spent charges when their maximum has changed from `most`. */
static void carry_charges(struct timer *timer, int most)
{
	timer->charges += timer->options.charges - most;
	if (timer->charges < 0)
		timer->charges = 0;
}

static void make_room(struct timers *timers)
{
	if (timers->table.count == LIMIT_TIMERS && schedule_first(&timers->spent))
		timer_remove(timers, (struct timer *)schedule_first(&timers->spent)->object);
}

static int refuse_not_ready(const struct scene *scene, const struct timer *timer,
			    struct problem *problem)
{
	struct buffer fields = {0};

	field_duration(&fields, "remaining", timer_remaining_ns(timer, scene->now_ns));
	problem_set(problem, -EBUSY, "'%s' has no charge:%s", timer->object.name,
		    (char *)memory_check(fields.data));
	buffer_finish(&fields);
	return -EBUSY;
}

static int start(const struct change *change, struct timer *timer, int64_t duration_ns)
{
	enum timer_state before = timer_open(change->timers, timer, CAUSE_REQUEST);
	bool recharging = options_flag(&change->options, TIMER_OPTION_IF_READY) &&
			  timer->remaining_ns > 0 && !timer->gauge;
	int most = recharging ? timer->options.charges : 1;
	int64_t before_ns = stored_ns(timer);

	refer(change->timers, timer, -1);
	timer_options_init(&timer->options);
	timer->object.owner = 0;
	timer->duration_ns =
		recharging && timer->remaining_ns > duration_ns ? timer->remaining_ns : duration_ns;
	timer->paused = options_flag(&change->options, TIMER_OPTION_PAUSED);
	timer->gauge = false;
	if (recharging)
		timer->charges--;
	else
		timer_rewind(timer);

	int error = apply(change, timer);
	if (error)
		return error;
	carry_charges(timer, most);
	timer->armed = timer->options.arm_on_input && !recharging;
	note_taking(change->timers, timer, TAKING_START, before_ns, stored_ns(timer));
	timer_emit(change->timers, timer, "timer.started");
	timer_close(change->timers, timer, before);
	return 0;
}

int timers_start(struct scene *scene, const char *name, int64_t duration_ns,
		 const struct options *options, uint64_t owner, struct problem *problem)
{
	struct timers *timers = timers_of(scene);
	struct timer *timer = object_table_find(&timers->table, name);
	struct change change = {
		.timers = timers, .problem = problem, .own = options, .owner = owner};

	int error = styles_expand(&timers->styles, options, &change.options, problem);
	if (error || (timer && options_flag(&change.options, TIMER_OPTION_IF_MISSING)))
		return error;
	if (timer)
		error = require_force(timer, options_flag(options, TIMER_OPTION_FORCE), "restart",
				      problem);
	if (!error)
		error = require_names(scene, &change.options, problem);
	if (error)
		return error;
	if (timer && timer->charges == 0 && options_flag(&change.options, TIMER_OPTION_IF_READY))
		return refuse_not_ready(scene, timer, problem);

	if (!timer) {
		make_room(timers);
		timer = timers_insert(timers, name, problem);
		if (!timer)
			return -E2BIG;
		timer->finished_ns = NEVER;
	}
	return start(&change, timer, duration_ns);
}

int timers_use(struct scene *scene, const char *name, struct problem *problem)
{
	struct timers *timers = timers_of(scene);
	struct timer *timer = object_table_require(&timers->table, name, problem);

	if (!timer)
		return -ENOENT;
	if (timer->options.protected)
		return problem_set(problem, -EACCES,
				   "the timer '%s' is protected, and a use would restart it", name);
	if (timer->charges == 0)
		return refuse_not_ready(scene, timer, problem);

	enum timer_state before = timer_open(timers, timer, CAUSE_REQUEST);
	int64_t before_ns = stored_ns(timer);
	if (timer->remaining_ns > 0 && !timer->gauge)
		timer->charges--;
	else
		timer_rewind(timer);
	timer->gauge = timer->armed = false;
	note_taking(timers, timer, TAKING_START, before_ns, stored_ns(timer));
	timer_emit(timers, timer, "timer.started");
	timer_close(timers, timer, before);
	return timer->charges;
}

/* Resuming at zero announces the expiry again: a game that starts with no credit must stop. */
static void set_paused(struct timers *timers, struct timer *timer, bool paused)
{
	if (timer->paused != paused)
		timer_emit(timers, timer, paused ? "timer.paused" : "timer.resumed");
	timer->paused = paused;
	if (!paused)
		timer->expired = false;
}

/* For a change that stops or frees a timer, and leaves its pause flag alone. */
static void emit_stop_or_go(struct timers *timers, const struct timer *timer,
			    enum timer_state before)
{
	bool stopped = timer_state(timer) == TIMER_PAUSED;

	if (stopped != (before == TIMER_PAUSED))
		timer_emit(timers, timer, stopped ? "timer.paused" : "timer.resumed");
}

/* Whether any option is given that is not a look, nor `but`. */
static bool goes_beyond_looks(const struct options *options, enum timer_option but)
{
	for (size_t i = 0; i < TIMER_OPTION_COUNT; i++)
		if (options_get(options, i) && !timer_option_is_look(i) && i != but &&
		    i != TIMER_OPTION_FORCE)
			return true;
	return false;
}

static int set_one(void *object, void *data)
{
	struct timer *timer = object;
	const struct change *change = data;
	const struct value *paused = options_get(&change->options, TIMER_OPTION_PAUSED);

	if (timer->options.protected && goes_beyond_looks(&change->options, TIMER_OPTION_FREE) &&
	    require_force(timer, change->force, "change more than the looks of", change->problem))
		return -EACCES;

	enum timer_state before = timer_open(change->timers, timer, CAUSE_REQUEST);
	int64_t before_ns = stored_ns(timer);
	int most = timer->options.charges;
	int error = apply(change, timer);
	if (error)
		return error;
	carry_charges(timer, most);
	timer->armed &= timer->options.arm_on_input;
	if (goes_beyond_looks(&change->options, TIMER_OPTION_FORCE))
		note_taking(change->timers, timer, TAKING_SET, before_ns, stored_ns(timer));
	if (!paused || paused->boolean == timer->paused)
		emit_stop_or_go(change->timers, timer, before);
	if (paused)
		set_paused(change->timers, timer, paused->boolean);
	timer_close(change->timers, timer, before);
	return 0;
}

int timers_set(struct scene *scene, const char *pattern, const struct options *options,
	       uint64_t owner, struct problem *problem)
{
	struct change change = {
		.timers = timers_of(scene),
		.problem = problem,
		.own = options,
		.owner = owner,
		.force = options_flag(options, TIMER_OPTION_FORCE),
	};

	if (options_flag(options, TIMER_OPTION_IF_READY) ||
	    options_flag(options, TIMER_OPTION_IF_MISSING))
		return problem_set(problem, -EINVAL,
				   "'if-ready' and 'if-missing' belong to 'timer start'");

	int error = styles_expand(&timers_of(scene)->styles, options, &change.options, problem);
	if (!error)
		error = require_names(scene, &change.options, problem);
	return error ? error : change_each(scene, pattern, set_one, &change, problem);
}

int timers_reconfigure(struct scene *scene, struct timer *timer, const struct options *section,
		       struct problem *problem)
{
	struct timers *timers = timers_of(scene);
	const struct timer_options old = timer->options;
	struct timer_options new = old;

	int changed = timer_options_reconfigure(&new, &timers->styles, section, problem);
	if (changed <= 0)
		return changed;

	enum timer_state before = timer_open(timers, timer, CAUSE_REQUEST);
	refer(timers, timer, -1);
	timer->options = new;
	refer(timers, timer, 1);
	if (new.max_ns != old.max_ns || new.protected != old.protected ||
	    new.metered != old.metered || new.free_play != old.free_play)
		note_taking(timers, timer, TAKING_SET, stored_ns(timer), stored_ns(timer));
	emit_stop_or_go(timers, timer, before);
	timer_close(timers, timer, before);
	return 0;
}

static int pause_one(void *object, void *data)
{
	struct timer *timer = object;
	const struct change *change = data;
	enum cause cause = change->paused ? CAUSE_PAUSE : CAUSE_REQUEST;

	/* What is on disk stays right if the flag does not change. */
	enum timer_state before = timer_open(
		change->timers, timer, timer->paused == change->paused ? CAUSE_PASSING : cause);
	set_paused(change->timers, timer, change->paused);
	timer_close(change->timers, timer, before);
	return 0;
}

int timers_pause(struct scene *scene, const char *pattern, bool paused, struct problem *problem)
{
	struct change change = {.timers = timers_of(scene), .paused = paused};

	return change_each(scene, pattern, pause_one, &change, problem);
}

/* A timer that stands above its maximum gains nothing, but a coin never takes time away. */
static int64_t clamp_amount(const struct timer *timer, int64_t amount_ns)
{
	int64_t room_ns = timer->options.max_ns - timer->remaining_ns;

	if (amount_ns < -timer->remaining_ns)
		return -timer->remaining_ns;
	if (amount_ns > 0 && timer_options_given(&timer->options, TIMER_OPTION_MAX) &&
	    amount_ns > room_ns)
		return room_ns > 0 ? room_ns : 0;
	return amount_ns;
}

static void emit_added(struct scene *scene, const struct timer *timer, int64_t added_ns)
{
	struct buffer fields = {0};

	field_text(&fields, "name", timer->object.name);
	field_duration(&fields, "added", added_ns);
	field_duration(&fields, "remaining", timer->remaining_ns);
	scene_emit(scene, "timer.added", timer->object.name, memory_check(fields.data));
	buffer_finish(&fields);
}

static int add_one(void *object, void *data)
{
	struct timer *timer = object;
	const struct change *change = data;
	struct addition *addition = change->addition;
	struct scene *scene = change->timers->scene;

	if (addition->once && once_list_has(timer->once, addition->once)) {
		addition->repeated = true;
		return 0;
	}
	if (addition->amount_ns < 0 &&
	    require_force(timer, addition->force, "take time from", change->problem))
		return -EACCES;

	enum timer_state before = timer_open(change->timers, timer, CAUSE_REQUEST);
	int64_t added_ns = clamp_amount(timer, addition->amount_ns);
	if (timer->remaining_ns + added_ns > LIMIT_DURATION_NS ||
	    __builtin_add_overflow(addition->added_ns, added_ns, &addition->added_ns))
		return problem_set(change->problem, -E2BIG, "'%s' would hold more than 400 days",
				   timer->object.name);
	if (addition->once)
		once_list_add(&timer->once, addition->once, &scene->undo_log);

	timer->remaining_ns += added_ns;
	if (timer->duration_ns < timer->remaining_ns)
		timer->duration_ns = timer->remaining_ns;
	if (timer->gauge)
		timer->gauge_progress =
			1 - (double)timer->remaining_ns / (double)timer->duration_ns;
	if (timer->options.persist) {
		journal_note(&change->timers->journal,
			     &(struct taking){TAKING_ADD, added_ns, timer->remaining_ns,
					      timer->object.name, addition->value, addition->once});
		addition->value = NULL;
	}
	emit_added(scene, timer, added_ns);
	timer_close(change->timers, timer, before);
	return 0;
}

int timers_add(struct scene *scene, const char *pattern, struct addition *addition,
	       struct problem *problem)
{
	struct change change = {
		.timers = timers_of(scene), .problem = problem, .addition = addition};

	if (addition->once && addition->once[0] == '\0')
		return problem_set(problem, -EINVAL, "'once' needs an ID that is not empty");
	return change_each(scene, pattern, add_one, &change, problem);
}

static int remove_one(void *timer, void *timers)
{
	timer_remove(timers, timer);
	return 0;
}

static int cancel_one(void *timer, void *data)
{
	const struct change *change = data;

	int error = require_force(timer, change->force, "cancel", change->problem);
	return error ? error : remove_one(timer, change->timers);
}

int timers_cancel(struct scene *scene, const char *pattern, bool force, struct problem *problem)
{
	struct change change = {.timers = timers_of(scene), .problem = problem, .force = force};

	return change_each(scene, pattern, cancel_one, &change, problem);
}

static int clear_one(void *object, void *timers)
{
	struct timer *timer = object;

	return timer->options.persist || timer->options.protected ? 0 : remove_one(timer, timers);
}

static void clear(struct scene *scene, const char *pattern)
{
	object_table_each(timers_table(scene), pattern, clear_one, timers_of(scene), NULL);
}

/* Input, holds and runs. None waits for the disk: holds and runs end with the daemon. */

static bool has_stopped(const struct timer *timer)
{
	return timer->armed || timer->remaining_ns == 0;
}

static void restart(struct timers *timers, struct timer *timer)
{
	bool stopped = has_stopped(timer);

	timer_rewind(timer);
	timer->armed = false;
	if (stopped)
		timer_emit(timers, timer, "timer.started");
}

void timers_activity(struct scene *scene)
{
	struct timers *timers = timers_of(scene);

	scene->undo_log.effort += EFFORT_LOOK * timers->table.count;
	FOR_EACH_OBJECT(struct timer, timer, &timers->table) {
		if (timer->options.persist && scene->undo_log.by_guest)
			continue;
		if (!timer_is_idle(timer) || timer->gauge ||
		    (!timer->options.reset_on_input && !has_stopped(timer)))
			continue;
		scene->undo_log.effort += EFFORT_VISIT;
		enum timer_state before = timer_open(timers, timer, CAUSE_PASSING);
		restart(timers, timer);
		timer_close(timers, timer, before);
	}
}

struct holding {
	struct timers *timers;
	uint64_t holder;
};

static struct hold *find_hold(struct hold *holds, unsigned count, uint64_t holder)
{
	for (unsigned i = 0; i < count; i++)
		if (holds[i].holder == holder)
			return &holds[i];
	return NULL;
}

static void add_hold(struct scene *scene, struct hold **holds, unsigned *count, uint64_t holder)
{
	*holds = memory_resize(*holds, *count + 1, sizeof(**holds));
	(*holds)[(*count)++] =
		(struct hold){scene_note_owner(scene, holder), 1, scene->undo_log.by_guest};
}

static int hold_one(void *object, void *data)
{
	struct timer *timer = object;
	const struct holding *holding = data;
	struct hold *hold = find_hold(timer->holders, timer->holds, holding->holder);

	if (hold) {
		hold->count++;
		return 0;
	}

	enum timer_state before = timer_open(holding->timers, timer, CAUSE_PASSING);
	add_hold(holding->timers->scene, &timer->holders, &timer->holds, holding->holder);
	if (before != TIMER_PAUSED)
		timer_emit(holding->timers, timer, "timer.paused");
	timer_close(holding->timers, timer, before);
	return 0;
}

int timers_hold(struct scene *scene, const char *pattern, uint64_t holder, struct problem *problem)
{
	struct holding holding = {timers_of(scene), holder};

	return object_table_each(timers_table(scene), pattern, hold_one, &holding, problem);
}

/* A timer that is waiting for its next visitor goes on waiting. */
static bool restarts_on_release(const struct timer *timer)
{
	return timer->options.reset_on_input && !timer->gauge &&
	       !(timer->options.arm_on_input && has_stopped(timer));
}

static void drop_hold(struct timers *timers, struct timer *timer, struct hold *hold)
{
	enum timer_state before = timer_open(timers, timer, CAUSE_PASSING);

	*hold = timer->holders[--timer->holds];
	if (timer_state(timer) != TIMER_PAUSED)
		timer_emit(timers, timer, "timer.resumed");
	if (timer->holds == 0 && restarts_on_release(timer))
		restart(timers, timer);
	timer_close(timers, timer, before);
}

static int release_one(void *object, void *data)
{
	struct timer *timer = object;
	const struct holding *holding = data;
	struct hold *hold = find_hold(timer->holders, timer->holds, holding->holder);

	if (hold && --hold->count == 0)
		drop_hold(holding->timers, timer, hold);
	return 0;
}

int timers_release(struct scene *scene, const char *pattern, uint64_t holder,
		   struct problem *problem)
{
	struct holding holding = {timers_of(scene), holder};

	return object_table_each(timers_table(scene), pattern, release_one, &holding, problem);
}

/* Like a resume, a run that finds no credit announces the expiry again. */
int timers_run(struct scene *scene, const char *name, uint64_t runner, struct problem *problem)
{
	struct timers *timers = timers_of(scene);
	struct timer *timer = object_table_require(&timers->table, name, problem);

	if (!timer)
		return -ENOENT;
	if (find_hold(timer->runners, timer->runs, runner))
		return 0;

	enum timer_state before = timer_open(timers, timer, CAUSE_PASSING);
	add_hold(scene, &timer->runners, &timer->runs, runner);
	if (before == TIMER_PAUSED && timer_state(timer) != TIMER_PAUSED)
		timer->expired = false;
	emit_stop_or_go(timers, timer, before);
	timer_close(timers, timer, before);
	return 0;
}

/* A cabinet is often switched off just after a game, so that game's time is written at once. */
static void drop_run(struct timers *timers, struct timer *timer, struct hold *run)
{
	enum timer_state before = timer_open(timers, timer, CAUSE_PASSING);

	*run = timer->runners[--timer->runs];
	timer_note_drift(timers, timer, DRIFT_STOP);
	emit_stop_or_go(timers, timer, before);
	timer_close(timers, timer, before);
}

void timers_forgive_stalls(struct scene *scene)
{
	timers_of(scene)->forgives_stalls = true;
}

static void drop_owner(struct scene *scene, uint64_t owner)
{
	struct timers *timers = timers_of(scene);

	object_table_each_owned(&timers->table, owner, remove_one, timers);
	FOR_EACH_OBJECT(struct timer, timer, &timers->table) {
		struct hold *run = find_hold(timer->runners, timer->runs, owner);
		struct hold *hold = find_hold(timer->holders, timer->holds, owner);

		if (run)
			drop_run(timers, timer, run);
		if (hold)
			drop_hold(timers, timer, hold);
	}
}

/* What persistence needs. The disk itself is the store's business. */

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
	refer(timers, timer, 1);
	timer->since_ns = scene->now_ns;
	timer->finished_ns = NEVER;

	/* A hold, which is not stored, may have put off a warning or an expiry. */
	timer_close(timers, timer, timer_state(timer));
	return timer;
}

enum timers_drift timers_drift(const struct scene *scene)
{
	return timers_of(scene)->drift;
}

void timers_forget_drift(struct scene *scene)
{
	timers_of(scene)->drift = DRIFT_NONE;
	FOR_EACH_OBJECT(const struct timer, timer, timers_table(scene))
		if (timer_is_ticking(timer))
			timer_note_drift(timers_of(scene), timer, DRIFT_TIME);
}

struct pinning {
	struct timers *timers;
	int64_t asked_ns;
};

static void pin_name(const struct pinning *pinning, const char *name)
{
	struct timers *timers = pinning->timers;

	if (object_table_find(&timers->pins, name))
		return;

	struct pin *pin = object_table_insert(&timers->pins, name, NULL);
	struct timer *timer = object_table_find(&timers->table, name);
	pin->asked_ns = pinning->asked_ns;
	if (timer)
		reschedule(timers, timer);
}

static int pin_if_persistent(void *object, void *pinning)
{
	const struct timer *timer = object;

	if (timer->options.persist)
		pin_name(pinning, timer->object.name);
	return 0;
}

void timers_pin(struct scene *scene, const char *name, int64_t asked_ns)
{
	pin_name(&(struct pinning){timers_of(scene), asked_ns}, name);
}

void timers_pin_persistent(struct scene *scene, const char *pattern, int64_t asked_ns)
{
	object_table_each(timers_table(scene), pattern, pin_if_persistent,
			  &(struct pinning){timers_of(scene), asked_ns}, NULL);
}

void timers_unpin_all(struct scene *scene)
{
	struct object_table released = timers_of(scene)->pins;

	object_table_init(&timers_of(scene)->pins, released.type, NULL);
	reschedule_named(timers_of(scene), &released);
	object_table_finish(&released);
}

static int stop_at_first(void *object, void *data)
{
	return -EALREADY;
}

bool timers_are_pinned(const struct scene *scene, const char *pattern)
{
	return object_table_each(&timers_of(scene)->pins, pattern, stop_at_first, NULL, NULL) ==
	       -EALREADY;
}

void timers_count_from(struct scene *scene, int64_t asked_ns)
{
	timers_of(scene)->asked_ns = asked_ns;
}

const struct scene_kind timer_kind = {
	.create = create,
	.destroy = destroy,
	.advance = advance,
	.next_wake_ns = next_wake_ns,
	.clear = clear,
	.drop_owner = drop_owner,
};
