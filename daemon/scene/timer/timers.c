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

/* However often a timer expires, it flashes fewer than three times a second. */
#define FINISH_GAP_NS (400 * NS_PER_MS)

/* After a jump of the clock, repeating timers announce only their latest rounds, so as to catch up.
 */
enum {
	ROUNDS_EACH = 128,
	ROUNDS_IN_ALL = 2 * LIMIT_TIMERS
};

struct hold {
	uint64_t holder;
	uint64_t count;
};

struct timers {
	struct scene *scene;
	struct object_table table;
	struct styles styles;
	struct schedule due;   /* by their next events */
	struct schedule spent; /* those that may make room for another, by when they expired */

	enum timers_drift drift;
	struct object_table pinned; /* only names */
	int64_t pinned_ns;
	bool pins_changed; /* and `due` has yet to hear of it */
};

static void finish_timer(void *object)
{
	struct timer *timer = object;

	once_list_destroy(timer->once);
	free(timer->holders);
}

static void *create(struct scene *scene)
{
	static const struct object_type timer_type = {
		"timer", sizeof(struct timer), LIMIT_TIMERS, finish_timer,
		sizeof(struct timer) - offsetof(struct timer, appointment)};
	static const struct object_type pin_type = {"pin", sizeof(struct object),
						    .limit = SIZE_MAX};
	struct timers *timers = memory_new(sizeof(*timers));

	timers->scene = scene;
	timers->spent.by_name = true;
	object_table_init(&timers->table, &timer_type, &scene->undo_log);
	object_table_init(&timers->pinned, &pin_type, NULL);
	return timers;
}

static void destroy(void *state)
{
	struct timers *timers = state;

	object_table_finish(&timers->table);
	object_table_finish(&timers->pinned);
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

struct styles *timers_styles(const struct scene *scene)
{
	return &timers_of(scene)->styles;
}

static bool timer_is_pinned(const struct timers *timers, const struct timer *timer)
{
	return object_table_find(&timers->pinned, timer->object.name) != NULL;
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

/* Of those that are spent, one that was restored as expired goes last. */
static void reschedule(struct timers *timers, struct timer *timer)
{
	if (timer_state(timer) != TIMER_EXPIRED || timer->options.persist || timer_is_idle(timer))
		schedule_set(&timers->due, &timer->appointment, &timer->object,
			     due_ns(timers, timer));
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

/* `stored` says that the change must reach the disk first, if the timer is persistent. */
static enum timer_state timer_open(struct timers *timers, struct timer *timer, bool stored)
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
		timer_note_drift(timers, timer, DRIFT_EXPIRY);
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

static void timer_remove(struct timers *timers, struct timer *timer)
{
	timer_open(timers, timer, true);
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
	struct timers *timers = timers_of(scene);

	if (timers->pins_changed)
		reschedule_named(timers, &timers->pinned);
	timers->pins_changed = false;

	const struct appointment *first = schedule_first(&timers->due);
	return first ? first->at_ns : NEVER;
}

static void advance(struct scene *scene, int64_t from_ns)
{
	struct timers *timers = timers_of(scene);

	if (next_wake_ns(scene) > scene->now_ns)
		return;
	reschedule_named(timers, &timers->pinned); /* the pins may have lapsed */

	size_t count = schedule_count_due(&timers->due, scene->now_ns);
	int64_t rounds = count * ROUNDS_EACH > ROUNDS_IN_ALL ? (int64_t)(ROUNDS_IN_ALL / count)
							     : ROUNDS_EACH;
	while (next_wake_ns(scene) <= scene->now_ns) {
		struct timer *timer = (struct timer *)schedule_first(&timers->due)->object;

		make_next_event(timers, timer);
		skip_unannounced_rounds(timers, timer, rounds);
	}
}

static int note_met(void *object, void *data)
{
	struct scene *scene = data;

	scene->meets_pinned = true;
	return -EALREADY;
}

static void note_pinned(struct scene *scene, const char *pattern)
{
	if (!scene->meets_pinned)
		object_table_each(&timers_of(scene)->pinned, pattern, note_met, scene, NULL);
}

/* Requests. */

/* What a request carries to each timer that it matches. */
struct change {
	struct timers *timers;
	struct problem *problem;
	struct options options; /* with their style expanded */
	uint64_t owner;
	bool paused;
	struct addition *addition;
};

static int change_each(struct scene *scene, const char *pattern,
		       int (*visit)(void *timer, void *data), void *data, struct problem *problem)
{
	note_pinned(scene, pattern);
	return object_table_each(timers_table(scene), pattern, visit, data, problem);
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

static int apply(const struct change *change, struct timer *timer)
{
	const struct value *owned = options_get(&change->options, TIMER_OPTION_OWNED);
	const struct value *progress = options_get(&change->options, TIMER_OPTION_PROGRESS);

	refer(change->timers, timer, -1);
	timer_options_apply(&timer->options, &change->options);
	refer(change->timers, timer, 1);
	scene_set_owner(change->timers->scene, &timer->object, owned, change->owner);
	if (progress)
		set_gauge(timer, progress->number);
	change->timers->scene->needs_disk |= timer->options.persist;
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
	enum timer_state before = timer_open(change->timers, timer, true);
	bool recharging = options_flag(&change->options, TIMER_OPTION_IF_READY) &&
			  timer->remaining_ns > 0 && !timer->gauge;
	int most = recharging ? timer->options.charges : 1;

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
	timer_emit(change->timers, timer, "timer.started");
	timer_close(change->timers, timer, before);
	return 0;
}

int timers_start(struct scene *scene, const char *name, int64_t duration_ns,
		 const struct options *options, uint64_t owner, struct problem *problem)
{
	struct timers *timers = timers_of(scene);
	struct timer *timer = object_table_find(&timers->table, name);
	struct change change = {.timers = timers, .problem = problem, .owner = owner};

	note_pinned(scene, name);
	int error = styles_expand(&timers->styles, options, &change.options, problem);
	if (error || (timer && options_flag(&change.options, TIMER_OPTION_IF_MISSING)))
		return error;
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

/* Resuming at zero announces the expiry again: a game that starts with no credit must stop. */
static void set_paused(struct timers *timers, struct timer *timer, bool paused)
{
	if (timer->paused != paused)
		timer_emit(timers, timer, paused ? "timer.paused" : "timer.resumed");
	timer->paused = paused;
	if (!paused)
		timer->expired = false;
}

static int set_one(void *object, void *data)
{
	struct timer *timer = object;
	const struct change *change = data;
	const struct value *paused = options_get(&change->options, TIMER_OPTION_PAUSED);
	enum timer_state before = timer_open(change->timers, timer, true);
	int most = timer->options.charges;

	int error = apply(change, timer);
	if (error)
		return error;
	carry_charges(timer, most);
	timer->armed &= timer->options.arm_on_input;
	if (paused)
		set_paused(change->timers, timer, paused->boolean);
	timer_close(change->timers, timer, before);
	return 0;
}

int timers_set(struct scene *scene, const char *pattern, const struct options *options,
	       uint64_t owner, struct problem *problem)
{
	struct change change = {.timers = timers_of(scene), .problem = problem, .owner = owner};

	if (options_flag(options, TIMER_OPTION_IF_READY) ||
	    options_flag(options, TIMER_OPTION_IF_MISSING))
		return problem_set(problem, -EINVAL,
				   "'if-ready' and 'if-missing' belong to 'timer start'");

	int error = styles_expand(&timers_of(scene)->styles, options, &change.options, problem);
	if (!error)
		error = require_names(scene, &change.options, problem);
	return error ? error : change_each(scene, pattern, set_one, &change, problem);
}

static int pause_one(void *object, void *data)
{
	struct timer *timer = object;
	const struct change *change = data;

	/* What is on disk stays right if the flag does not change, so a full disk is no obstacle.
	 */
	enum timer_state before =
		timer_open(change->timers, timer, timer->paused != change->paused);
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

	enum timer_state before = timer_open(change->timers, timer, true);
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

static int cancel_one(void *timer, void *timers)
{
	timer_remove(timers, timer);
	return 0;
}

int timers_cancel(struct scene *scene, const char *pattern, struct problem *problem)
{
	return change_each(scene, pattern, cancel_one, timers_of(scene), problem);
}

static int clear_one(void *object, void *timers)
{
	struct timer *timer = object;

	return timer->options.persist ? 0 : cancel_one(timer, timers);
}

static void clear(struct scene *scene, const char *pattern)
{
	object_table_each(timers_table(scene), pattern, clear_one, timers_of(scene), NULL);
}

/* Input and holds. Neither waits for the disk: holds end with the daemon. */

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
		enum timer_state before = timer_open(timers, timer, false);
		restart(timers, timer);
		timer_close(timers, timer, before);
	}
}

struct holding {
	struct timers *timers;
	uint64_t holder;
};

static struct hold *find_hold(const struct timer *timer, uint64_t holder)
{
	for (unsigned i = 0; i < timer->holds; i++)
		if (timer->holders[i].holder == holder)
			return &timer->holders[i];
	return NULL;
}

static int hold_one(void *object, void *data)
{
	struct timer *timer = object;
	const struct holding *holding = data;
	struct hold *hold = find_hold(timer, holding->holder);

	if (hold) {
		hold->count++;
		return 0;
	}

	enum timer_state before = timer_open(holding->timers, timer, false);
	timer->holders = memory_resize(timer->holders, timer->holds + 1, sizeof(*timer->holders));
	timer->holders[timer->holds++] = (struct hold){holding->holder, 1};
	if (before != TIMER_PAUSED)
		timer_emit(holding->timers, timer, "timer.paused");
	timer_close(holding->timers, timer, before);
	return 0;
}

int timers_hold(struct scene *scene, const char *pattern, uint64_t holder, struct problem *problem)
{
	struct holding holding = {timers_of(scene), scene_note_owner(scene, holder)};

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
	enum timer_state before = timer_open(timers, timer, false);

	*hold = timer->holders[--timer->holds];
	if (timer_state(timer) != TIMER_PAUSED)
		timer_emit(timers, timer, "timer.resumed");
	if (timer->holds == 0 && restarts_on_release(timer))
		restart(timers, timer);
	timer_close(timers, timer, before);
}

static int release_one(void *timer, void *data)
{
	const struct holding *holding = data;
	struct hold *hold = find_hold(timer, holding->holder);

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

static void drop_owner(struct scene *scene, uint64_t owner)
{
	struct timers *timers = timers_of(scene);

	object_table_each_owned(&timers->table, owner, cancel_one, timers);
	FOR_EACH_OBJECT(struct timer, timer, &timers->table) {
		struct hold *hold = find_hold(timer, owner);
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

size_t timers_count_persistent(const struct scene *scene)
{
	size_t count = 0;

	FOR_EACH_OBJECT(const struct timer, timer, timers_table(scene))
		count += timer->options.persist;
	return count;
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

void timers_pin(struct scene *scene)
{
	struct timers *timers = timers_of(scene);

	timers->pins_changed = true;
	FOR_EACH_OBJECT(const struct timer, timer, &timers->table)
		if (timer->options.persist && !timer_is_pinned(timers, timer))
			object_table_insert(&timers->pinned, timer->object.name, NULL);
}

void timers_pin_to(struct scene *scene, int64_t instant_ns)
{
	timers_of(scene)->pinned_ns = instant_ns;
	timers_of(scene)->pins_changed = true;
}

void timers_unpin(struct scene *scene)
{
	struct object_table released = timers_of(scene)->pinned;

	object_table_init(&timers_of(scene)->pinned, released.type, NULL);
	reschedule_named(timers_of(scene), &released);
	object_table_finish(&released);
}

const struct scene_kind timer_kind = {
	.create = create,
	.destroy = destroy,
	.advance = advance,
	.next_wake_ns = next_wake_ns,
	.clear = clear,
	.drop_owner = drop_owner,
};
