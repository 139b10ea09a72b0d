#include <stdio.h>
#include <stdlib.h>

#include "daemon/memory.h"
#include "daemon/scene/pointer/goo.h"
#include "daemon/scene/sight-private.h"

/* After a jump of the clock, only so many ticks are played through, within so many slices. */
#define MISSED_TICKS_MAX (60 * GOO_TICKS_PER_SECOND)
#define MISSED_SLICES_MAX 30

struct sight *sight_create(struct scene *scene)
{
	struct sight *sight = memory_new(sizeof(*sight));

	sight->scene = scene;
	sight->time_ns = scene->now_ns;
	object_table_init(&sight->cones, &cone_kind, &scene->undo_log);
	object_table_init(&sight->targets, &target_kind, &scene->undo_log);
	object_table_init(&sight->walls, &wall_kind, &scene->undo_log);
	object_table_init(&sight->held_walls, &held_wall_kind, &scene->undo_log);
	object_table_init(&sight->realms, &realm_kind, &sight->realm_undo_log);
	TAILQ_INIT(&sight->behind_realms);
	TAILQ_INIT(&sight->marks);
	TAILQ_INIT(&sight->gazes);
	TAILQ_INIT(&sight->due_gazes);
	return sight;
}

void sight_destroy(struct sight *sight)
{
	if (!sight)
		return;
	sight->closing = true;
	object_table_finish(&sight->cones);
	object_table_finish(&sight->targets);
	object_table_finish(&sight->walls);
	object_table_finish(&sight->held_walls);
	object_table_finish(&sight->realms);
	for (size_t i = 0; i < LIMIT_POINTERS; i++)
		free(sight->pointer_marks[i]);
	sight_region_finish(&sight->drawing.region);
	free(sight->shown);
	free(sight);
}

struct sight_point sight_resolve_place(const struct scene *scene, const char *space,
				       const struct place *place)
{
	struct space_transform whole = spaces_transform(scene, space);
	struct sight_point point = {length_resolve(place->point.x, whole.width),
				    length_resolve(place->point.y, whole.height)};

	if (place->anchor == ANCHOR_NONE || *space)
		return point;
	return sight_along(
		point, (struct sight_point){whole.width - 2 * point.x, whole.height - 2 * point.y},
		scene->screen.safe_area);
}

double sight_resolve_distance(const struct scene *scene, const char *space, struct length length)
{
	struct space_transform whole = spaces_transform(scene, space);

	return length_resolve(length, sight_min(whole.width, whole.height));
}

int sight_set_belonging(struct scene *scene, struct object *object, char *space,
			const struct value *space_option, const struct value *owned_option,
			uint64_t owner, struct problem *problem)
{
	if (space_option) {
		int error = spaces_require(scene, space_option->text, problem);
		if (error)
			return error;
		snprintf(space, LIMIT_NAME_BYTES + 1, "%s", space_option->text);
	}
	if (owned_option)
		object->owner = owned_option->boolean ? scene_note_owner(scene, owner) : 0;
	return 0;
}

void sight_screen_changed(struct scene *scene)
{
	struct sight *sight = scene->sight;

	sight->spaces_revision = scene->spaces.revision;
	FOR_EACH_OBJECT(struct wall, wall, &sight->walls)
		wall_resolve(wall);
	FOR_EACH_OBJECT(struct target, target, &sight->targets)
		target_resolve(target);
	FOR_EACH_OBJECT(struct cone, cone, &sight->cones)
		cone_resolve(cone);
	sight->pointers_revision = UINT64_MAX;
}

static bool has_work(const struct sight *sight)
{
	return !TAILQ_EMPTY(&sight->behind_realms) || !TAILQ_EMPTY(&sight->due_gazes);
}

void sight_settle(struct scene *scene)
{
	struct sight *sight = scene->sight;
	int64_t index_budget = SIGHT_BUDGET_MS;
	int64_t event_budget = SIGHT_BUDGET_MS;

	if (sight->spaces_revision != scene->spaces.revision)
		sight_screen_changed(scene);
	realms_work(sight, &index_budget);
	if (sight->cones.count == 0)
		return;
	marks_follow_pointers(sight);
	gazes_work(sight, &event_budget);
}

static int64_t time_of_tick_ns(int64_t tick)
{
	int64_t rest_ns = tick % GOO_TICKS_PER_SECOND * NS_PER_SECOND;

	return tick / GOO_TICKS_PER_SECOND * NS_PER_SECOND +
	       (rest_ns + GOO_TICKS_PER_SECOND - 1) / GOO_TICKS_PER_SECOND;
}

/* Plays the ticks from `first` up to but not including `last`, as far as that stays cheap. */
static void make_up_ticks(struct sight *sight, int64_t first, int64_t last)
{
	int64_t count = last - first < MISSED_TICKS_MAX ? last - first : MISSED_TICKS_MAX;
	int64_t budget = SIGHT_BUDGET_MS * (count < MISSED_SLICES_MAX ? count : MISSED_SLICES_MAX);

	for (int64_t tick = last - count; tick < last && sight->ticking && budget > 0; tick++) {
		sight->time_ns = time_of_tick_ns(tick);
		budget -= (int64_t)sight->cones.count;
		gazes_tick(sight);
		gazes_work(sight, &budget);
	}
}

void sight_advance(struct scene *scene, int64_t from_ns)
{
	struct sight *sight = scene->sight;
	int64_t first = goo_ticks_until(from_ns) + 1;
	int64_t last = goo_ticks_until(scene->now_ns);

	if (sight->ticking && first < last)
		make_up_ticks(sight, first, last);
	sight->time_ns = scene->now_ns;
	if (sight->ticking && first <= last)
		gazes_tick(sight);
	sight_settle(scene);
}

int64_t sight_next_wake_ns(const struct scene *scene)
{
	if (has_work(scene->sight))
		return scene->now_ns;
	return scene->sight->ticking ? time_of_tick_ns(goo_ticks_until(scene->now_ns) + 1) : NEVER;
}

bool sight_catch_up(struct scene *scene)
{
	int64_t budget = SIGHT_BUDGET_MS;

	sight_settle(scene);
	return !has_work(scene->sight) && shown_work(scene->sight, &budget);
}

void sight_clear(struct scene *scene, const char *pattern)
{
	object_table_remove_matching(&scene->sight->cones, pattern, NULL);
	object_table_remove_matching(&scene->sight->targets, pattern, NULL);
	walls_remove(scene, pattern, NULL);
}

void sight_drop_owner(struct scene *scene, uint64_t owner)
{
	object_table_drop_owner(&scene->sight->cones, owner);
	object_table_drop_owner(&scene->sight->targets, owner);
	walls_drop_owner(scene->sight, owner);
}
