#include "daemon/scene/timer/commands.h"

#include <string.h>

#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/scene/image.h"
#include "daemon/scene/timer/change.h"
#include "daemon/scene/timer/edit.h"
#include "protocol/field.h"

/* What a request carries to each timer that it matches. */
struct timer_request {
	struct timers *timers;
	struct problem *problem;
	const struct options *own;
	const struct options *options; /* the same, with their style expanded */
	uint64_t owner;
	bool force;
	bool paused;
	struct addition *addition;
	bool is_paid; /* an add's value has its row in the takings */
};

static int each(struct timer_request *request, const char *pattern,
		int (*visit)(void *timer, void *request))
{
	return object_table_each(&request->timers->table, pattern, visit, request,
				 request->problem);
}

/* `deed` is what would be done to it. */
static int require_force(const struct timer_request *request, const struct timer *timer,
			 const char *deed)
{
	if (!timer->options.protected || request->force)
		return 0;
	return problem_raise(request->problem, ERROR_PROTECTED, timer->object.name,
			     "the timer '%s' is protected: to %s it, add 'force'",
			     timer->object.name, deed);
}

static int require_names(const struct timer_request *request)
{
	const struct scene *scene = request->timers->scene;
	const struct value *icon = options_get(request->options, TIMER_OPTION_ICON);

	if (icon && icon->text[0] &&
	    !object_table_require(&images_of(scene)->table, icon->text, request->problem))
		return -ENOENT;
	return spaces_choose(scene, options_get(request->options, TIMER_OPTION_SPACE), NULL,
			     request->problem);
}

/*
 * Completes and applies a start or a set, by adding the request's options to `options`. The timer
 * is NULL if it is new.
 */
static int change_options(const struct timer_request *request, const struct timer *timer,
			  struct timer_change *change, struct timer_options *options)
{
	const struct value *owned = options_get(request->options, TIMER_OPTION_OWNED);
	const struct value *progress = options_get(request->options, TIMER_OPTION_PROGRESS);
	const struct value *paused = options_get(request->options, TIMER_OPTION_PAUSED);

	timer_options_apply(options, request->options);
	timer_options_note_style(options, request->own, request->options);
	change->options = options;
	if (owned)
		change->owner = owned->boolean ? request->owner : 0;
	change->sets_progress = progress != NULL;
	change->progress = progress ? progress->number : 0;
	change->sets_paused = paused != NULL;
	change->paused = paused && paused->boolean;

	/* A meter never clears the pause flag, so one from before it would halt every game. */
	if (options->metered && !(timer && timer->options.metered)) {
		change->sets_paused = timer && timer->paused;
		change->paused = false;
	}

	if (options->persist && change->owner)
		return problem_set(request->problem, -EINVAL,
				   "'%s' cannot be both 'persist' and 'owned'", change->name);
	if (options->repeat && change->duration_ns == 0 && !change->until.is_daily && !progress)
		return problem_set(request->problem, -EINVAL, "'repeat' needs a duration above 0");
	timer_change_apply(request->timers->scene, change);
	return 0;
}

static int cancel(void *timer, void *timers)
{
	const char *name = ((struct object *)timer)->name;

	timer_change_apply(((struct timers *)timers)->scene,
			   &(struct timer_change){TIMER_CHANGE_CANCEL, .name = name});
	return 0;
}

/* The timer that expired first gives up its place; to a draw client, only one of theirs does. */
static int make_room(struct timers *timers, const char *name, struct problem *problem)
{
	bool is_share_full = timers->scene->undo_log.by_draw_client &&
			     timers->table.draw_client_count >= DRAW_SHARE(LIMIT_TIMERS);

	if (timers->table.count < LIMIT_TIMERS && !is_share_full)
		return 0;
	for (const struct deadline *spent = deadlines_first(&timers->spent); spent;
	     spent = deadlines_next(spent)) {
		struct timer *timer = (struct timer *)spent->object;

		if (timers_find_pin(timers, timer) ||
		    (timers->scene->undo_log.by_draw_client &&
		     timers_reserve(timers->scene, timer->object.name)))
			continue;
		if (!is_share_full || timer->object.by_draw_client)
			return cancel(timer, timers);
	}
	return object_table_require_room(&timers->table, name, problem);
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

int timers_start(struct scene *scene, const char *name, int64_t duration_ns, struct until until,
		 const struct options *options, uint64_t owner, struct problem *problem)
{
	struct timers *timers = timers_of(scene);
	struct timer *timer = object_table_find(&timers->table, name);
	struct options expanded;
	struct timer_request request = {
		timers,    problem, options,
		&expanded, owner,   .force = options_flag(options, TIMER_OPTION_FORCE)};

	int error = styles_expand(&timers->styles, options, &expanded, problem);
	if (error)
		return error;

	/* Anyone may have made a timer that is not persistent, so it never stands in for credit. */
	if (timer && options_flag(&expanded, TIMER_OPTION_IF_MISSING)) {
		if (timer->options.persist || !options_flag(&expanded, TIMER_OPTION_PERSIST))
			return 0;
		request.force = true;
	}
	error = timer ? require_force(&request, timer, "restart") : 0;
	if (!error)
		error = require_names(&request);
	if (!error && !timer)
		error = make_room(timers, name, problem);
	if (error)
		return error;

	bool spends_charge = timer && options_flag(&expanded, TIMER_OPTION_IF_READY);
	if (spends_charge && timer->charges == 0)
		return refuse_not_ready(scene, timer, problem);

	struct timer_options fresh;
	struct timer_change change = {TIMER_CHANGE_START, name, .duration_ns = duration_ns,
				      .until = until};
	change.recharging = spends_charge && timer->remaining_ns > 0 && !timer->gauge;
	if (timer && timer->options.persist)
		timer_options_restart(&fresh, &timer->options, &timers->styles,
				      styles_find(&timers->sections, name));
	else
		timer_options_init(&fresh);
	return change_options(&request, timer, &change, &fresh);
}

int timers_use(struct scene *scene, const char *name, struct problem *problem)
{
	struct timer *timer = object_table_require(timers_table(scene), name, problem);

	if (!timer)
		return -ENOENT;
	if (timer->options.protected)
		return problem_raise(problem, ERROR_PROTECTED, timer->object.name,
				     "the timer '%s' is protected, and a use would restart it",
				     name);
	if (timer->charges == 0)
		return refuse_not_ready(scene, timer, problem);
	timer_change_apply(scene, &(struct timer_change){TIMER_CHANGE_USE, .name = name});
	return timer->charges;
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
	const struct timer *timer = object;
	const struct timer_request *request = data;
	struct timer_options options = timer->options;
	struct timer_change change = {
		TIMER_CHANGE_SET,
		timer->object.name,
		.owner = timer->object.owner,
		.duration_ns = timer->duration_ns,
		.only_looks = !goes_beyond_looks(request->options, TIMER_OPTION_FORCE),
	};

	if (timer->options.protected && goes_beyond_looks(request->options, TIMER_OPTION_FREE) &&
	    require_force(request, timer, "change more than the looks of"))
		return -EACCES;
	return change_options(request, timer, &change, &options);
}

int timers_set(struct scene *scene, const char *pattern, const struct options *options,
	       uint64_t owner, struct problem *problem)
{
	struct options expanded;
	struct timer_request request = {
		timers_of(scene), problem, options,
		&expanded,        owner,   .force = options_flag(options, TIMER_OPTION_FORCE)};

	if (options_flag(options, TIMER_OPTION_IF_READY) ||
	    options_flag(options, TIMER_OPTION_IF_MISSING))
		return problem_set(problem, -EINVAL,
				   "'if-ready' and 'if-missing' belong to 'timer start'");

	int error = styles_expand(timers_styles(scene), options, &expanded, problem);
	if (!error)
		error = require_names(&request);
	return error ? error : each(&request, pattern, set_one);
}

static void reconfigure(struct timers *timers, const struct timer *timer)
{
	const struct timer_options *old = &timer->options;
	struct timer_options fresh = *old;
	struct timer_change change = {TIMER_CHANGE_SET, timer->object.name, .options = &fresh,
				      .owner = timer->object.owner};
	struct problem problem;

	int changed = timer_options_reconfigure(
		&fresh, &timers->styles, styles_find(&timers->sections, change.name), &problem);
	if (changed < 0)
		log_warning("configuration: the timer '%s' stays as it was stored: %s", change.name,
			    problem.message);
	if (changed <= 0)
		return;
	change.sets_paused = fresh.metered && !old->metered && timer->paused;
	change.only_looks = fresh.max_ns == old->max_ns && fresh.protected == old->protected &&
			    fresh.metered == old->metered && fresh.free_play == old->free_play &&
			    fresh.open_to_run == old->open_to_run;
	timer_change_apply(timers->scene, &change);
}

void timers_reconfigure(struct scene *scene)
{
	FOR_EACH_OBJECT(const struct timer, timer, timers_table(scene))
		if (timer->options.persist ||
		    styles_find(&timers_of(scene)->sections, timer->object.name))
			reconfigure(timers_of(scene), timer);
}

/* An armed timer has not begun, so it can show its new duration at once, unless that is credit. */
void timers_set_next_duration(struct scene *scene, const char *name, int64_t duration_ns)
{
	struct timers *timers = timers_of(scene);
	struct timer *timer = object_table_find(&timers->table, name);

	if (!timer)
		return;

	enum timer_state before = timer_open(timers, timer, scene->now_ns);
	timer->next_duration_ns = duration_ns;
	if (timer->armed && !timer->options.persist)
		timer_rewind(timer);
	timer_close(timers, timer, before);
}

static int pause_one(void *timer, void *data)
{
	const struct timer_request *request = data;

	timer_change_apply(request->timers->scene,
			   &(struct timer_change){TIMER_CHANGE_PAUSE,
						  ((struct object *)timer)->name,
						  .paused = request->paused});
	return 0;
}

int timers_pause(struct scene *scene, const char *pattern, bool paused, struct problem *problem)
{
	return each(&(struct timer_request){timers_of(scene), problem, .paused = paused}, pattern,
		    pause_one);
}

/* A timer that stands above its maximum gains nothing, but a coin never takes time away. */
static int64_t clamp_amount(const struct timer *timer, int64_t at_ns, int64_t amount_ns)
{
	int64_t over_ns = timer_over_ns(timer, at_ns);
	int64_t balance_ns =
		timer_is_stopwatch(timer) ? over_ns : timer_remaining_ns(timer, at_ns) - over_ns;
	int64_t least_ns =
		timer->options.overtime && !timer_is_stopwatch(timer) ? -LIMIT_DURATION_NS : 0;
	int64_t room_ns = timer->options.max_ns - balance_ns;

	if (amount_ns < least_ns - balance_ns)
		return least_ns - balance_ns;
	if (amount_ns > 0 && timer_options_given(&timer->options, TIMER_OPTION_MAX) &&
	    amount_ns > room_ns)
		return room_ns > 0 ? room_ns : 0;
	return amount_ns;
}

static struct once once_of(const struct addition *addition, const struct timer *timer)
{
	return (struct once){timer->object.name, addition->once, addition->amount_ns,
			     addition->value ? addition->value : ""};
}

static const struct once *find_once(const struct timers *timers, const struct timer *timer,
				    const struct once *once)
{
	if (!once->id)
		return NULL;
	return timer->options.persist ? once_set_find(&timers->stored_ids, once)
				      : once_list_find(timer->once, once->id);
}

/* Comes before any match is changed, since a payment that one of them knows has its row already. */
static int check_repeat(void *object, void *data)
{
	const struct timer *timer = object;
	struct timer_request *request = data;
	struct once once = once_of(request->addition, timer);
	const struct once *known = find_once(request->timers, timer, &once);

	if (!known)
		return 0;
	if (!once_is_repeated_by(known, &once))
		return problem_set(request->problem, -EINVAL,
				   "the timer '%s' has had the ID '%s' with another time or value; "
				   "a refund or a new payment needs an ID of its own",
				   once.timer, once.id);
	request->addition->repeated = true;
	request->is_paid |= timer->options.persist;
	return 0;
}

static int add_one(void *object, void *data)
{
	const struct timer *timer = object;
	struct timer_request *request = data;
	struct addition *addition = request->addition;
	struct timers *timers = request->timers;
	struct undo_log *undo_log = &timers->scene->undo_log;
	int64_t remaining_ns = timer_remaining_ns(timer, timer_request_ns(timers, timer));
	struct timer_change change = {
		TIMER_CHANGE_ADD,
		timer->object.name,
		.added_ns =
			clamp_amount(timer, timer_request_ns(timers, timer), addition->amount_ns),
		.once = once_of(addition, timer),
		.is_paid = timer->options.persist && !request->is_paid,
	};

	if (find_once(timers, timer, &change.once))
		return 0;
	if (addition->amount_ns < 0 && require_force(request, timer, "take time from"))
		return -EACCES;
	if (remaining_ns + change.added_ns > LIMIT_DURATION_NS ||
	    __builtin_add_overflow(addition->added_ns, change.added_ns, &addition->added_ns))
		return problem_set(request->problem, -E2BIG, "'%s' would hold more than 400 days",
				   timer->object.name);
	if (addition->once && timer->options.persist)
		once_set_add(&timers->stored_ids, &change.once, undo_log);
	else if (addition->once &&
		 !memory_fits(memory_use_by(MEMORY_OBJECTS, undo_log->by_draw_client), 0))
		return memory_refuse(request->problem);
	request->is_paid |= change.is_paid;
	timer_change_apply(timers->scene, &change);
	return 0;
}

int timers_add(struct scene *scene, const char *pattern, struct addition *addition,
	       struct problem *problem)
{
	struct timer_request request = {timers_of(scene), problem, .force = addition->force,
					.addition = addition};

	if (addition->once && addition->once[0] == '\0')
		return problem_set(problem, -EINVAL, "'once' needs an ID that is not empty");

	int error = addition->once ? each(&request, pattern, check_repeat) : 0;
	if (!error)
		error = each(&request, pattern, add_one);
	if (!error && addition->value && !request.is_paid)
		return problem_set(problem, -EINVAL,
				   "'%s' is not a persistent timer, so 'value' would not reach the "
				   "takings; start it with 'persist'",
				   pattern);
	return error;
}

static int cancel_one(void *timer, void *data)
{
	const struct timer_request *request = data;

	int error = require_force(request, timer, "cancel");
	return error ? error : cancel(timer, request->timers);
}

int timers_cancel(struct scene *scene, const char *pattern, bool force, struct problem *problem)
{
	return each(&(struct timer_request){timers_of(scene), problem, .force = force}, pattern,
		    cancel_one);
}

/* A pinned timer may be about to become persistent. */
static int clear_one(void *object, void *data)
{
	struct timer *timer = object;
	struct timers *timers = data;
	bool stays = timer->options.persist || timer->options.protected ||
		     (timers_find_pin(timers, timer) && timers->asked_ns == NEVER) ||
		     (timers->scene->undo_log.by_draw_client &&
		      timers_reserve(timers->scene, timer->object.name));

	return stays ? 0 : cancel(timer, timers);
}

void timers_clear(struct scene *scene, const char *pattern)
{
	object_table_each(timers_table(scene), pattern, clear_one, timers_of(scene), NULL);
}

static int cancel_unless_being_stored(void *timer, void *timers)
{
	const struct pin *pin = timers_find_pin(timers, timer);

	return pin && pin->is_being_stored ? 0 : cancel(timer, timers);
}

void timers_cancel_owned(struct scene *scene, uint64_t owner)
{
	object_table_each_owned(timers_table(scene), owner, cancel_unless_being_stored,
				timers_of(scene));
}
