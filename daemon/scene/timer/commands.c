#include "daemon/scene/timer/commands.h"

#include <math.h>

#include "daemon/memory.h"
#include "daemon/scene/image.h"
#include "daemon/scene/timer/edit.h"
#include "daemon/scene/timer/holds.h"
#include "daemon/scene/timer/once.h"
#include "protocol/field.h"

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

static int apply(const struct change *change, struct timer *timer)
{
	const struct value *owned = options_get(&change->options, TIMER_OPTION_OWNED);
	const struct value *progress = options_get(&change->options, TIMER_OPTION_PROGRESS);

	if (options_flag(&change->options, TIMER_OPTION_PERSIST))
		timer_touch(change->timers, timer, false);
	timer_refer(change->timers, timer, -1);
	timer_options_apply(&timer->options, &change->options);
	timer_options_note_style(&timer->options, change->own, &change->options);
	timer_refer(change->timers, timer, 1);
	if (timer->options.persist)
		timer_drop_guests(timer);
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
	int64_t before_ns = timer_stored_ns(timer);

	timer_refer(change->timers, timer, -1);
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
	timer_note_taking(change->timers, timer, TAKING_START, before_ns, timer_stored_ns(timer));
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
	int64_t before_ns = timer_stored_ns(timer);
	if (timer->remaining_ns > 0 && !timer->gauge)
		timer->charges--;
	else
		timer_rewind(timer);
	timer->gauge = timer->armed = false;
	timer_note_taking(timers, timer, TAKING_START, before_ns, timer_stored_ns(timer));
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
	int64_t before_ns = timer_stored_ns(timer);
	int most = timer->options.charges;
	int error = apply(change, timer);
	if (error)
		return error;
	carry_charges(timer, most);
	timer->armed &= timer->options.arm_on_input;
	if (goes_beyond_looks(&change->options, TIMER_OPTION_FORCE))
		timer_note_taking(change->timers, timer, TAKING_SET, before_ns,
				  timer_stored_ns(timer));
	if (!paused || paused->boolean == timer->paused)
		timer_emit_stop_or_go(change->timers, timer, before);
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
	timer_refer(timers, timer, -1);
	timer->options = new;
	timer_refer(timers, timer, 1);
	if (new.max_ns != old.max_ns || new.protected != old.protected ||
	    new.metered != old.metered || new.free_play != old.free_play)
		timer_note_taking(timers, timer, TAKING_SET, timer_stored_ns(timer),
				  timer_stored_ns(timer));
	timer_emit_stop_or_go(timers, timer, before);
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

void timers_clear(struct scene *scene, const char *pattern)
{
	object_table_each(timers_table(scene), pattern, clear_one, timers_of(scene), NULL);
}

void timers_cancel_owned(struct scene *scene, uint64_t owner)
{
	object_table_each_owned(timers_table(scene), owner, remove_one, timers_of(scene));
}
