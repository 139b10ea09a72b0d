#include <math.h>
#include <stdio.h>
#include <string.h>

#include "common/text.h"
#include "daemon/scene/sight-private.h"

static const struct cone default_cone = {
	.at = {ANCHOR_CENTER, {{50, true}, {50, true}}},
	.fov = 90,
	.range = {30, true},
	.plan = {.period_ns = 4 * NS_PER_SECOND, .rate = 180},
	.color = 0xffd24a59,
};

static void finish(void *object)
{
	struct cone *cone = object;

	if (cone->gaze)
		gaze_destroy(cone->sight, cone->gaze);
}

const struct object_type cone_kind = {"cone", sizeof(struct cone), LIMIT_CONES, finish};

struct object_table *cones_table(const struct scene *scene)
{
	return &scene->sight->cones;
}

struct cone_state cone_state(const struct cone *cone)
{
	struct gaze *gaze = cone->gaze;

	return (struct cone_state){*gaze_shape(cone->sight, gaze), gaze->transform, gaze->realm,
				   gaze->turning.chasing};
}

void cone_resolve(struct cone *cone)
{
	struct sight *sight = cone->sight;
	const struct scene *scene = sight->scene;

	if (!cone->gaze)
		cone->gaze = gaze_create(sight, cone);

	struct gaze *gaze = cone->gaze;
	if (strcmp(gaze->realm->object.name, cone->space) != 0) {
		realm_release(gaze->realm);
		gaze->realm = realm_obtain(sight, cone->space);
	}
	turning_set_plan(&gaze->turning, &cone->plan, gaze->aimings != cone->aimings,
			 sight->time_ns);
	gaze->aimings = cone->aimings;
	gaze->transform = spaces_transform(scene, cone->space);
	gaze->shape = sight_cone_make(sight_resolve_place(scene, cone->space, &cone->at),
				      turning_heading(&gaze->turning, sight->time_ns), cone->fov,
				      sight_resolve_distance(scene, cone->space, cone->range));
	gaze->revision++;
	gaze_outdate(sight, gaze);
}

static void set_option(struct cone *cone, enum cone_option option, const struct value *value)
{
	switch (option) {
	case CONE_OPTION_AT:
		cone->at = value->place;
		break;
	case CONE_OPTION_FACING:
		cone->plan.facing = sight_wrap(value->number);
		cone->aimings++;
		break;
	case CONE_OPTION_FOV:
		cone->fov = value->number;
		break;
	case CONE_OPTION_RANGE:
		cone->range = value->length;
		break;
	case CONE_OPTION_SHOW:
		cone->show = value->boolean;
		break;
	case CONE_OPTION_COLOR:
		cone->color = value->color;
		break;
	case CONE_OPTION_SWEEP:
		cone->plan.sweep = value->span;
		break;
	case CONE_OPTION_PERIOD:
		cone->plan.period_ns = value->duration_ns;
		break;
	case CONE_OPTION_TRACK:
		snprintf(cone->track, sizeof(cone->track), "%s", value->text);
		break;
	case CONE_OPTION_TURN_RATE:
		cone->plan.rate = value->number;
		break;
	case CONE_OPTION_SPACE:
	case CONE_OPTION_OWNED:
		break;
	}
}

struct change {
	struct sight *sight;
	const struct options *options;
	uint64_t owner;
	struct problem *problem;
};

static void keep(void *cone, void *unused)
{
	cone_resolve(cone);
}

static int change_cone(void *object, void *data)
{
	static const struct undo_action action = {NULL, keep};
	const struct change *change = data;
	const struct options *options = change->options;
	struct scene *scene = change->sight->scene;
	struct cone *cone = object;

	object_table_edit(&change->sight->cones, cone);
	int error = sight_set_belonging(
		scene, &cone->object, cone->space, options_get(options, CONE_OPTION_SPACE),
		options_get(options, CONE_OPTION_OWNED), change->owner, change->problem);
	if (error)
		return error;
	for (size_t i = 0; i < cone_option_table.count; i++)
		if (options_get(options, i))
			set_option(cone, (enum cone_option)i, options_get(options, i));
	undo_log_record(&scene->undo_log, &action, cone, NULL);
	return 0;
}

int cones_set(struct scene *scene, const char *pattern, const struct options *options,
	      uint64_t owner, struct problem *problem)
{
	struct sight *sight = scene->sight;
	const struct value *sweep = options_get(options, CONE_OPTION_SWEEP);

	if (sweep && sight_max(fabs(sweep->span.from), fabs(sweep->span.to)) > LIMIT_COORDINATE)
		return problem_set(problem, -E2BIG, "sweep: the limit is 1e7 degrees either way");
	if (!text_is_pattern(pattern) && !object_table_find(&sight->cones, pattern)) {
		struct cone *cone = object_table_insert(&sight->cones, pattern, problem);
		if (!cone)
			return -E2BIG;

		struct object object = cone->object;
		*cone = default_cone;
		cone->object = object;
		cone->sight = sight;
	}
	return object_table_each(&sight->cones, pattern, change_cone,
				 &(struct change){sight, options, owner, problem}, problem);
}
