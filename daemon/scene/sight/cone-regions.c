#include "daemon/scene/sight/cone-regions.h"

#include "daemon/log.h"
#include "daemon/memory.h"

#define FINEST_PIXELS 0.25
#define RIM_OF_SCREEN 0.01 /* more than a glowing cone draws beyond its range */
#define SMALL_PIECES 16

void cone_regions_forget(struct cone_regions *regions, const struct cone_state *cone)
{
	if (regions->next == cone)
		regions->next = TAILQ_NEXT(cone, link);
	if (regions->cone != cone)
		return;
	sight_view_release(regions->view);
	regions->view = NULL;
	regions->cone = NULL;
}

bool cone_region_is_wanted(const struct cone_state *cone)
{
	if (!cone->show)
		return false;

	const struct screen *screen = &cone->screen;
	const struct space_transform *space = &cone->transform;
	struct space_point eye =
		space_to_screen(space, (struct space_point){cone->shape.eye.x, cone->shape.eye.y});
	double rim = 4 + screen->height * RIM_OF_SCREEN;

	return fabs(eye.x - screen->width / 2.0) <
		       screen->width / 2.0 + cone->shape.range * space->scale_x + rim &&
	       fabs(eye.y - screen->height / 2.0) <
		       screen->height / 2.0 + cone->shape.range * space->scale_y + rim;
}

static bool region_is_behind(const struct cone_regions *regions, const struct cone_state *cone)
{
	return cone->region_outdated || cone->walls->behind || regions->cone == cone ||
	       (cone->shape.fov < 360 &&
		turning_heading(&cone->turning, regions->states->time_ns) !=
			cone->region.cone.facing);
}

/* The angle that a fraction of a pixel takes up, as far off as the cone can show on the screen. */
static double finest_radians(const struct screen *screen, const struct cone_state *cone)
{
	const struct space_transform *space = &cone->transform;
	double range = cone->shape.range * sight_max(space->scale_x, space->scale_y);
	double farthest = fabs(cone->shape.eye.x * space->scale_x + space->offset_x) +
			  fabs(cone->shape.eye.y * space->scale_y + space->offset_y) +
			  screen->width + screen->height;

	return FINEST_PIXELS / sight_max(sight_min(range, farthest), 1);
}

static void begin_drawing(struct cone_regions *regions, struct cone_state *cone)
{
	cone->region_outdated = false;
	regions->cone = cone;
	regions->view = sight_view_hold(cone->walls->index.view);
	sight_survey_init(&regions->survey, &regions->region, regions->view,
			  cone_state_shape(regions->states, cone),
			  finest_radians(&cone->screen, cone));
}

/* Returns whether no region is left unfinished. */
static bool resume_drawing(struct cone_regions *regions, int64_t *budget)
{
	struct cone_state *cone = regions->cone;
	if (!cone)
		return true;

	int status = sight_survey_run(&regions->survey, budget);

	if (status < 0 || (regions->region.count > cone->region.capacity &&
			   regions->region.count > SMALL_PIECES && !memory_has_room(0))) {
		log_up_to(1, LEVEL_WARNING,
			  "client: the cone '%s' is not drawn, for lack of memory", cone->name);
		sight_region_finish(&regions->region);
		regions->region.cone = cone->shape;
		status = 0;
	}
	if (status == 0) {
		struct sight_region old = cone->region;
		cone->region = regions->region;
		memory_recharge(&cone->region_bytes,
				cone->region.capacity * sizeof(struct sight_piece));
		cone->revision++;
		regions->region = old;
		cone_regions_forget(regions, cone);
	}
	return status == 0;
}

/* Cones take turns, so that each is redrawn in time even if no frame has time for all. */
bool cone_regions_work(struct cone_regions *regions, int64_t *budget)
{
	size_t left = regions->states->count;
	bool waiting = false;

	for (; resume_drawing(regions, budget) && *budget > 0; left--) {
		if (left == 0)
			return !waiting;

		struct cone_state *cone =
			regions->next ? regions->next : TAILQ_FIRST(&regions->states->all);
		regions->next = TAILQ_NEXT(cone, link);
		if (!cone_region_is_wanted(cone) || !region_is_behind(regions, cone))
			continue;
		if (cone->walls->behind)
			waiting = true;
		else
			begin_drawing(regions, cone);
	}
	return false;
}

/* Turning shows only on a cone with edges and an area. */
static bool visibly_turns(const struct cone_regions *regions, const struct cone_state *cone)
{
	return cone->shape.fov > 0 && cone->shape.fov < 360 && cone->shape.range > 0 &&
	       turning_moves(&cone->turning, regions->states->time_ns);
}

bool cone_region_is_changing(const struct cone_regions *regions, const struct cone_state *cone)
{
	return region_is_behind(regions, cone) || visibly_turns(regions, cone);
}
