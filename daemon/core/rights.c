#include "daemon/core/rights.h"

#include "common/text.h"
#include "daemon/scene/image.h"
#include "daemon/scene/sight/wall.h"
#include "daemon/scene/timer/holds.h"
#include "daemon/scene/timer/pins.h"

static int deny(struct call *call, const char *what, const char *name)
{
	return problem_raise(&call->problem, ERROR_DRAW_SOCKET, "",
			     "the draw socket cannot change %s '%s'; that takes the group ooze",
			     what, name);
}

/* A timer that waits for the disk may be about to become persistent. */
static int check_timer(void *object, void *data)
{
	const struct timer *timer = object;
	struct call *call = data;
	const char *name = timer->object.name;

	if (timer->options.persist || timers_are_pinned(call->scene, name))
		return deny(call, "the persistent timer", name);
	if (timers_reserve(call->scene, name) &&
	    !(call->request->id == REQUEST_TIMER_HOLD && timer_is_idle(timer)))
		return deny(call, "the cabinet's own timer", name);
	return 0;
}

static bool runs_an_open_timer(const struct call *call)
{
	FOR_EACH_OBJECT(const struct timer, timer, timers_table(call->scene))
		if (timer_is_open_run_of(timer, call->caller->connection))
			return true;
	return false;
}

/* What a meter needs: to run a timer that has `open-to-run`, and then to have its countdown. */
static bool is_metering(const struct call *call)
{
	enum request_id id = call->request->id;
	const char *name = call_name(call);
	bool is_countdown = (id == REQUEST_TIMER_START || id == REQUEST_TIMER_CANCEL) &&
			    text_match("*/continue", name);
	const struct timer *timer = object_table_find(timers_table(call->scene), name);

	if (!is_countdown)
		return id == REQUEST_TIMER_RUN && timer && timer->options.open_to_run;
	if (timer && (timer->options.persist || timers_are_pinned(call->scene, name)))
		return false;
	timer = object_table_find(timers_table(call->scene),
				  strndupa(name, strlen(name) - strlen("/continue")));
	return timer && timer_is_open_run_of(timer, call->caller->connection);
}

static int check_timers(struct call *call)
{
	const struct request *request = call->request;
	const char *name = call_name(call);

	if (request->id == REQUEST_TIMER_RELEASE || request->id == REQUEST_TIMER_STOP)
		return 0;
	if (timers_would_persist(call->scene, request))
		return deny(call, "the persistent timer", name);
	if (is_metering(call))
		return 0;
	if (request->id == REQUEST_TIMER_START && timers_reserve(call->scene, name))
		return deny(call, "the cabinet's own timer", name);

	int error = object_table_each(timers_table(call->scene), name, check_timer, call, NULL);
	return error == -ENOENT ? 0 : error;
}

static bool changes_whole_walls(enum request_id id)
{
	return id == REQUEST_WALL_SET || id == REQUEST_WALL_OPEN || id == REQUEST_WALL_CLOSE ||
	       id == REQUEST_WALL_REMOVE || id == REQUEST_CLEAR;
}

/* The object tables themselves keep draw clients from what is protected. */
static int check_before(struct call *call)
{
	const struct request *request = call->request;

	if (request->spec->noun == NOUN_TIMER && !(request->spec->flags & FLAG_QUESTION) &&
	    check_timers(call))
		return -EACCES;
	if (request->id == REQUEST_INPUT_KEEP && !runs_an_open_timer(call))
		return problem_raise(&call->problem, ERROR_DRAW_SOCKET, "",
				     "on the draw socket, only a connection that runs a timer with "
				     "'open-to-run' can keep input");
	if (request_rights(request) != RIGHT_DRAW)
		return problem_raise(
			&call->problem, ERROR_DRAW_SOCKET, "",
			"the draw socket does not take '%s'%s; that takes the group ooze",
			request->spec->name,
			request->spec->rights == RIGHT_DRAW ? " with those options" : "");
	if (request->id == REQUEST_IMAGE_SET &&
	    references_are_stored(&images_of(call->scene)->references, call_name(call)))
		return deny(call, "a persistent timer's image", call_name(call));
	if (request->id == REQUEST_SPACE_SET &&
	    references_are_stored(&spaces_of(call->scene)->references, call_name(call)))
		return deny(call, "a persistent timer's space", call_name(call));
	if (changes_whole_walls(request->id))
		return walls_check_reach(call->scene, call_name(call), &call->problem);
	return 0;
}

/* The object tables keep the shares of their own limits. This one is not a count of objects. */
static int check_shares(struct call *call)
{
	const struct walls *walls = walls_of(call->scene);
	enum request_id id = call->request->id;

	if ((id == REQUEST_WALL_SET || id == REQUEST_WALL_ADD) &&
	    walls->segment_count + walls->held_segment_count > DRAW_SHARE(LIMIT_WALLS))
		return problem_set(&call->problem, -E2BIG,
				   "the draw socket takes no walls beyond %d segments in all",
				   DRAW_SHARE(LIMIT_WALLS));
	return 0;
}

static int handle(struct call *call)
{
	if (!call->caller->is_draw_client)
		return call->services->handle(call);

	int result = check_before(call);
	if (result)
		return result;

	call->scene->undo_log.by_draw_client = !(call->request->spec->flags & FLAG_QUESTION);
	result = call->services->handle(call);
	call->scene->undo_log.by_draw_client = false;
	return result ? result : check_shares(call);
}

int rights_handle(struct call *call)
{
	const struct request_spec *spec = call->request->spec;
	struct cause cause = caller_cause(call->caller);
	struct cause outer = scene_set_cause(call->scene, cause);
	int result = handle(call);

	if (cause.is_tainted && result >= 0 && !(spec->flags & FLAG_QUESTION))
		call->services->tainted_nouns |= NOUN_BIT(spec->noun);
	scene_set_cause(call->scene, outer);
	return result;
}
