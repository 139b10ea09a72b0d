/* The requests that start, change and remove timers. */
#include <math.h>

#include "daemon/memory.h"
#include "daemon/scene/space.h"
#include "daemon/scene/timer/once.h"
#include "daemon/scene/timers-private.h"
#include "protocol/field.h"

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
	timers_note_pinned(scene, pattern);
	return object_table_each(timers_table(scene), pattern, visit, data, problem);
}

static int require_names(struct scene *scene, const struct options *options,
			 struct problem *problem)
{
	const struct value *space = options_get(options, TIMER_OPTION_SPACE);
	const struct value *icon = options_get(options, TIMER_OPTION_ICON);

	if (icon && icon->text[0] && !object_table_require(&scene->images, icon->text, problem))
		return -ENOENT;
	return space ? spaces_require(scene, space->text, problem) : 0;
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

	timer_options_apply(&timer->options, &change->options);
	if (owned)
		timer->object.owner =
			owned->boolean ? scene_note_owner(change->timers->scene, change->owner) : 0;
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
	if (timers->table.count == LIMIT_TIMERS && timers->spent.count > 0)
		timer_remove(timers, schedule_first(&timers->spent));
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
	struct timers *timers = scene->timers;
	struct timer *timer = object_table_find(&timers->table, name);
	struct change change = {.timers = timers, .problem = problem, .owner = owner};

	timers_note_pinned(scene, name);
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
	struct change change = {.timers = scene->timers, .problem = problem, .owner = owner};

	if (options_flag(options, TIMER_OPTION_IF_READY) ||
	    options_flag(options, TIMER_OPTION_IF_MISSING))
		return problem_set(problem, -EINVAL,
				   "'if-ready' and 'if-missing' belong to 'timer start'");

	int error = styles_expand(&scene->timers->styles, options, &change.options, problem);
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
	struct change change = {.timers = scene->timers, .paused = paused};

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
	struct change change = {.timers = scene->timers, .problem = problem, .addition = addition};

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
	return change_each(scene, pattern, cancel_one, scene->timers, problem);
}

static int clear_one(void *object, void *timers)
{
	struct timer *timer = object;

	return timer->options.persist ? 0 : cancel_one(timer, timers);
}

void timers_clear(struct scene *scene, const char *pattern)
{
	object_table_each(timers_table(scene), pattern, clear_one, scene->timers, NULL);
}

static int cancel_member(void *member, void *timers)
{
	return cancel_one(((struct member *)member)->data, timers);
}

void timers_drop_owner(struct scene *scene, uint64_t owner)
{
	struct timers *timers = scene->timers;

	object_table_each_owned(&timers->groups[GROUP_CLAIMED], owner, cancel_member, timers);
	timers_release_all(timers, owner);
}
