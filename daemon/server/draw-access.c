#include "daemon/server/draw-access.h"

#include <string.h>

#include "common/text.h"
#include "daemon/config/settings.h"
#include "daemon/scene/image.h"
#include "daemon/scene/sight/wall.h"
#include "daemon/scene/timer/commands.h"
#include "daemon/server/requests/handlers.h"

static bool has_noun(const struct call *call, const char *noun)
{
	const char *name = call->request->spec->name;

	return text_equal_span(name, strcspn(name, " "), noun);
}

static int deny(struct call *call, const char *what, const char *name)
{
	return problem_set(&call->problem, -EACCES,
			   "the draw socket cannot change %s '%s'; that takes the group ooze", what,
			   name);
}

/* The configuration's timers, and the meter's countdown, whether or not they exist now. */
static bool is_reserved(const struct call *call, const char *name)
{
	return text_match("*/continue", name) ||
	       sections_find(&(*call->services->settings)->timers, name);
}

static int check_timer(void *object, void *data)
{
	const struct timer *timer = object;
	struct call *call = data;
	enum request_id id = call->request->id;

	/* `clear` passes persistent timers by, whoever asks. */
	if (timer->options.persist)
		return id == REQUEST_CLEAR ? 0
					   : deny(call, "the persistent timer", timer->object.name);
	if (is_reserved(call, timer->object.name) &&
	    !(id == REQUEST_TIMER_HOLD && timer_is_idle(timer)))
		return deny(call, "the cabinet's own timer", timer->object.name);
	return 0;
}

/* Before the handler this finds what it would change, and after it what it has made persistent. */
static int check_timers(struct call *call)
{
	const struct request *request = call->request;

	if ((!has_noun(call, "timer") && request->id != REQUEST_CLEAR) ||
	    request->spec->flags & FLAG_QUESTION || request->id == REQUEST_TIMER_RELEASE)
		return 0;

	int error = object_table_each(timers_table(call->scene), call_name(call), check_timer, call,
				      NULL);
	return error == -ENOENT ? 0 : error;
}

static int check_before(struct call *call)
{
	static const char *const closed_nouns[] = {"takings", "storage", "reload", "clock"};
	enum request_id id = call->request->id;

	for (size_t i = 0; i < ARRAY_LENGTH(closed_nouns); i++)
		if (has_noun(call, closed_nouns[i]))
			return problem_set(
				&call->problem, -EACCES,
				"the draw socket does not take '%s'; that takes the group ooze",
				call->request->spec->name);
	if (id == REQUEST_TIMER_START && is_reserved(call, call_name(call)))
		return deny(call, "the cabinet's own timer", call_name(call));
	if (id == REQUEST_IMAGE_SET &&
	    references_are_stored(&images_of(call->scene)->references, call_name(call)))
		return deny(call, "a persistent timer's image", call_name(call));
	if (id == REQUEST_SPACE_SET &&
	    references_are_stored(&spaces_of(call->scene)->references, call_name(call)))
		return deny(call, "a persistent timer's space", call_name(call));
	return check_timers(call);
}

/* As at the whole limit, the timer that expired first makes room; but only one of their own. */
static void make_room_for_timer(struct call *call)
{
	struct object_table *timers = timers_table(call->scene);
	const struct timer *first = NULL;

	if (timers->guest_count < DRAW_SHARE(LIMIT_TIMERS) ||
	    object_table_find(timers, call_name(call)))
		return;
	call->scene->undo_log.effort += EFFORT_LOOK * timers->count;
	FOR_EACH_OBJECT(const struct timer, timer, timers)
		if (timer->object.by_guest && timer_state(timer) == TIMER_EXPIRED &&
		    !timer->options.persist && !timer_is_idle(timer) &&
		    !is_reserved(call, timer->object.name) &&
		    (!first || timer->finished_ns < first->finished_ns))
			first = timer;
	if (first)
		timers_cancel(call->scene, first->object.name, true, NULL);
}

static size_t guest_image_bytes(struct scene *scene)
{
	const struct object_table *images = &images_of(scene)->table;
	size_t bytes = 0;

	scene->undo_log.effort += EFFORT_LOOK * images->count;
	FOR_EACH_OBJECT(const struct image, image, images)
		if (image->object.by_guest)
			bytes += image_bytes((struct dimensions){image->width, image->height});
	return bytes;
}

/* The object tables keep the shares of their own limits. These two are not counts of objects. */
static int check_shares(struct call *call)
{
	const struct walls *walls = walls_of(call->scene);
	enum request_id id = call->request->id;

	if (id == REQUEST_IMAGE_SET &&
	    images_of(call->scene)->bytes > DRAW_SHARE(LIMIT_IMAGE_TOTAL_BYTES) &&
	    guest_image_bytes(call->scene) > DRAW_SHARE(LIMIT_IMAGE_TOTAL_BYTES))
		return problem_set(&call->problem, -E2BIG,
				   "the images of the draw socket's clients may take %d MiB",
				   DRAW_SHARE(LIMIT_IMAGE_TOTAL_BYTES) >> 20);
	if ((id == REQUEST_WALL_SET || id == REQUEST_WALL_ADD) &&
	    walls->segment_count + walls->held_segment_count > DRAW_SHARE(LIMIT_WALLS))
		return problem_set(&call->problem, -E2BIG,
				   "the draw socket takes no walls beyond %d segments in all",
				   DRAW_SHARE(LIMIT_WALLS));
	return 0;
}

int draw_access_handle(struct call *call)
{
	if (!call->caller->draws_only)
		return handle_request(call);

	int result = check_before(call);
	if (result)
		return result;
	if (call->request->id == REQUEST_TIMER_START)
		make_room_for_timer(call);
	call->scene->undo_log.by_guest = true;
	result = handle_request(call);
	call->scene->undo_log.by_guest = false;
	if (!result)
		result = check_timers(call);
	return result ? result : check_shares(call);
}
