/* The regions of the cones that are drawn. They are worked out only when a frame asks for them. */
#include "daemon/memory.h"
#include "daemon/scene/sight-private.h"

#define FRAME_BUDGET (3 * SIGHT_BUDGET_MS)
#define FINEST_PIXELS 0.25

void shown_forget_gaze(struct sight *sight, const struct gaze *gaze)
{
	if (sight->next_to_draw == gaze)
		sight->next_to_draw = TAILQ_NEXT(gaze, link);
	if (sight->drawing.gaze != gaze)
		return;
	sight_view_release(sight->drawing.view);
	sight->drawing.view = NULL;
	sight->drawing.gaze = NULL;
}

static bool region_is_behind(const struct sight *sight, const struct gaze *gaze)
{
	return gaze->region_outdated || gaze->realm->behind || sight->drawing.gaze == gaze ||
	       (gaze->shape.fov < 360 &&
		turning_heading(&gaze->turning, sight->time_ns) != gaze->region.cone.facing);
}

/* The angle that a fraction of a pixel takes up, as far off as the cone can show on the screen. */
static double finest_radians(const struct screen *screen, const struct gaze *gaze)
{
	const struct space_transform *space = &gaze->transform;
	double range = gaze->shape.range * sight_max(space->scale_x, space->scale_y);
	double farthest = fabs(gaze->shape.eye.x * space->scale_x + space->offset_x) +
			  fabs(gaze->shape.eye.y * space->scale_y + space->offset_y) +
			  screen->width + screen->height;

	return FINEST_PIXELS / sight_max(sight_min(range, farthest), 1);
}

static void begin_drawing(struct sight *sight, struct gaze *gaze)
{
	gaze->region_outdated = false;
	sight->drawing.gaze = gaze;
	sight->drawing.view = sight_view_hold(gaze->realm->index.view);
	sight_survey_init(&sight->drawing.survey, &sight->drawing.region, sight->drawing.view,
			  gaze_shape(sight, gaze), finest_radians(&sight->scene->screen, gaze));
}

/* Returns whether no region is left unfinished. */
static bool resume_drawing(struct sight *sight, int64_t *budget)
{
	struct gaze *gaze = sight->drawing.gaze;
	int status = gaze ? sight_survey_run(&sight->drawing.survey, budget) : 0;

	if (status < 0)
		memory_check(NULL);
	if (gaze && status == 0) {
		struct sight_region old = gaze->region;
		gaze->region = sight->drawing.region;
		gaze->revision++;
		sight->drawing.region = old;
		shown_forget_gaze(sight, gaze);
	}
	return status == 0;
}

/* Cones take turns, so that each is redrawn in time even if no frame has time for all. */
bool shown_work(struct sight *sight, int64_t *budget)
{
	size_t left = sight->cones.count;
	bool waiting = false;

	for (; resume_drawing(sight, budget) && *budget > 0; left--) {
		if (left == 0)
			return !waiting;

		struct gaze *gaze =
			sight->next_to_draw ? sight->next_to_draw : TAILQ_FIRST(&sight->gazes);
		sight->next_to_draw = TAILQ_NEXT(gaze, link);
		if (!gaze->cone->show || !region_is_behind(sight, gaze))
			continue;
		if (gaze->realm->behind)
			waiting = true;
		else
			begin_drawing(sight, gaze);
	}
	return false;
}

static struct shown_cone show(const struct cone *cone)
{
	const struct gaze *gaze = cone->gaze;
	const struct sight_region *region = &gaze->region;

	return (struct shown_cone){
		.name = cone->object.name,
		.serial = cone->object.serial,
		.revision = gaze->revision,
		.color = cone->color,
		.transform = gaze->transform,
		.eye = region->cone.eye,
		.facing = region->cone.facing,
		.fov = region->cone.fov,
		.range = region->cone.range,
		.pieces = region->pieces,
		.piece_count = region->count,
	};
}

const struct shown_cone *sight_shown_cones(const struct scene *scene, size_t *count)
{
	struct sight *sight = scene->sight;
	int64_t budget = FRAME_BUDGET;

	shown_work(sight, &budget);
	*count = 0;
	FOR_EACH_OBJECT(const struct cone, cone, &sight->cones) {
		if (!cone->show || cone->gaze->region.count == 0)
			continue;
		sight->shown = memory_reserve(sight->shown, &sight->shown_capacity, *count + 1,
					      sizeof(*sight->shown));
		sight->shown[(*count)++] = show(cone);
	}
	return sight->shown;
}

/* Turning shows only on a cone with edges and an area. */
static bool visibly_turns(const struct sight *sight, const struct gaze *gaze)
{
	return gaze->shape.fov > 0 && gaze->shape.fov < 360 && gaze->shape.range > 0 &&
	       turning_moves(&gaze->turning, sight->time_ns);
}

int64_t sight_next_change_ns(const struct scene *scene)
{
	const struct sight *sight = scene->sight;

	FOR_EACH_OBJECT(const struct cone, cone, &sight->cones) {
		if (cone->show &&
		    (region_is_behind(sight, cone->gaze) || visibly_turns(sight, cone->gaze)))
			return scene->now_ns;
	}
	return NEVER;
}
