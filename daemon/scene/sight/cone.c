#include "daemon/scene/sight/cone.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "daemon/memory.h"
#include "daemon/scene/option-slots.h"
#include "daemon/scene/sight/camera.h"
#include "sight/slice.h"

#define FRAME_SLICE_MS 3

static const struct cone default_cone = {
	.placement.at = PLACE_CENTER,
	.fov = 90,
	.range = {30, true},
	.plan = {.period_ns = 4 * NS_PER_SECOND, .rate = 180},
	.color = 0xffd24a59,
	.glow = true,
};

static void finish(void *object)
{
	struct cone *cone = object;

	if (!cone->state)
		return;
	cone_regions_forget(&cone->cones->regions, cone->state);
	cone_state_destroy(&cone->cones->states, cone->state);
}

struct cone_pose cone_pose(const struct cone *cone)
{
	struct cone_state *state = cone->state;

	return (struct cone_pose){*cone_state_shape(&cone->cones->states, state), state->transform,
				  state->walls, state->turning.chasing};
}

/* Brings its state in line with what is declared, with the screen and with its space. */
static void cone_resolve(struct cone *cone)
{
	struct cone_states *states = &cone->cones->states;
	const struct scene *scene = states->scene;
	const char *space = cone->placement.space;

	if (!cone->state)
		cone->state = cone_state_create(states, space);

	struct cone_state *state = cone->state;
	struct space_point eye = placement_point(scene, &cone->placement);
	if (strcmp(state->walls->object.name, space) != 0) {
		wall_index_release(state->walls);
		state->walls = wall_index_obtain(states->indexes, space);
	}
	turning_set_plan(&state->turning, &cone->plan, state->aimings != cone->aimings,
			 states->time_ns);
	memcpy(state->name, cone->object.name, sizeof(state->name));
	state->track = cone->track;
	state->show = cone->show;
	state->aimings = cone->aimings;
	state->transform = spaces_transform_on(scene, space, cone->placement.screen);
	state->screen = *spaces_screen(scene, space, cone->placement.screen);
	state->shape = sight_cone_make((struct sight_point){eye.x, eye.y},
				       turning_heading(&state->turning, states->time_ns), cone->fov,
				       placement_distance(scene, &cone->placement, cone->range));
	state->revision++;
	cone_state_outdate(states, state);
}

static void apply_options(struct cone *cone, const struct options *options)
{
	static const struct option_slot slots[] = {CONE_OPTION_SLOTS(struct cone){0}};
	struct option_set given = option_slots_keep(slots, &cone_option_table, cone, options);

	if (option_set_has(given, CONE_OPTION_FACING)) {
		cone->plan.facing = sight_wrap(cone->plan.facing);
		cone->aimings++;
	}
	cone->glow_given |= option_set_has(given, CONE_OPTION_GLOW);
	if (option_set_has(given, CONE_OPTION_COLOR) && !cone->glow_given)
		cone->glow = false;
}

struct change {
	struct scene *scene;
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
	struct scene *scene = change->scene;
	struct cone *cone = object;

	object_table_edit(&cone->cones->table, cone);
	scene_set_owner(scene, &cone->object, options_get(options, CONE_OPTION_OWNED),
			change->owner);

	int error = spaces_choose(scene, options_get(options, CONE_OPTION_SPACE),
				  cone->placement.space, change->problem);
	if (error)
		return error;
	apply_options(cone, options);
	undo_log_record(&scene->undo_log, &action, cone, NULL);
	return 0;
}

int cones_set(struct scene *scene, const char *pattern, const struct options *options,
	      uint64_t owner, struct problem *problem)
{
	struct cones *cones = cones_of(scene);
	const struct value *sweep = options_get(options, CONE_OPTION_SWEEP);

	if (sweep && sight_max(fabs(sweep->span.from), fabs(sweep->span.to)) > LIMIT_COORDINATE)
		return problem_set(problem, -E2BIG, "sweep: the limit is 1e7 degrees either way");
	if (!text_is_pattern(pattern) && !object_table_find(&cones->table, pattern)) {
		struct cone *cone = object_table_insert(&cones->table, pattern, problem);
		if (!cone)
			return -E2BIG;

		struct object object = cone->object;
		*cone = default_cone;
		cone->object = object;
		cone->cones = cones;
	}
	return object_table_each(&cones->table, pattern, change_cone,
				 &(struct change){scene, options, owner, problem}, problem);
}

static const struct object_type type = {"cone", sizeof(struct cone), LIMIT_CONES, .finish = finish};

static void init(struct scene *scene)
{
	struct cones *cones = cones_of(scene);

	cone_states_init(&cones->states, scene, &walls_of(scene)->indexes,
			 &targets_of(scene)->states);
	cones->regions.states = &cones->states;
}

static void finish_cones(struct scene *scene)
{
	struct cones *cones = cones_of(scene);

	cone_states_announce_removals(&cones->states, &(int64_t){SIGHT_BUDGET_UNLIMITED});
	cones->states.targets->leaving = NULL;
	sight_region_finish(&cones->regions.region);
	free(cones->shown);
}

static void screen_changed(struct scene *scene)
{
	cones_of(scene)->shapes_revision = spaces_of(scene)->shapes_revision;
	walls_resolve(scene);
	targets_resolve(scene);
	FOR_EACH_OBJECT(struct cone, cone, &cones_of(scene)->table)
		cone_resolve(cone);
}

/* The world is as it was, but for the pointers that are at a spot of the screen. */
static void cameras_moved(struct scene *scene)
{
	struct cones *cones = cones_of(scene);

	cones->spaces_revision = spaces_of(scene)->table.revision;
	pointers_follow_spaces(scene);
	target_states_outdate_pointers(cones->states.targets);
	FOR_EACH_OBJECT(struct cone, cone, &cones->table) {
		cone->state->transform =
			spaces_transform_on(scene, cone->placement.space, cone->placement.screen);
		cone->state->revision++;
	}
}

static void work_for_a_slice(struct cone_states *states)
{
	struct sight_slice slice = sight_slice_begin(1);

	do
		wall_indexes_work(states->indexes, &slice.budget);
	while (sight_slice_renew(&slice));
	slice = sight_slice_begin(1);
	do
		cone_states_work(states, &slice.budget);
	while (sight_slice_renew(&slice));
	states->has_backlog = cone_states_have_work(states);
}

/* A backlog is left to sight_work_on_backlog(), or else every client's request would pay for it. */
static void settle(struct scene *scene)
{
	struct cones *cones = cones_of(scene);

	cameras_follow(scene);
	if (cones->shapes_revision != spaces_of(scene)->shapes_revision)
		screen_changed(scene);
	if (cones->spaces_revision != spaces_of(scene)->table.revision)
		cameras_moved(scene);
	if (cones->table.count > 0)
		target_states_follow_pointers(cones->states.targets, scene,
					      &targets_of(scene)->table);
	if (!cones->states.has_backlog)
		work_for_a_slice(&cones->states);
}

void sight_work_on_backlog(struct scene *scene)
{
	if (cones_of(scene)->states.has_backlog)
		work_for_a_slice(&cones_of(scene)->states);
}

static void advance(struct scene *scene, int64_t from_ns)
{
	cone_states_advance(&cones_of(scene)->states, from_ns);
	settle(scene);
}

static int64_t next_wake_ns(const struct scene *scene)
{
	return cone_states_next_wake_ns(&cones_of(scene)->states);
}

static void clear(struct scene *scene, const char *pattern)
{
	object_table_remove_matching(&cones_of(scene)->table, pattern, NULL);
}

static void drop_owner(struct scene *scene, uint64_t owner)
{
	object_table_drop_owner(&cones_of(scene)->table, owner);
}

const struct scene_kind cone_kind = {
	.size = sizeof(struct cones),
	.tables = {{offsetof(struct cones, table), .type = &type}},
	.init = init,
	.finish = finish_cones,
	.advance = advance,
	.next_wake_ns = next_wake_ns,
	.settle = settle,
	.screen_changed = screen_changed,
	.clear = clear,
	.drop_owner = drop_owner,
};

static struct shown_cone show(const struct cone *cone)
{
	const struct cone_state *state = cone->state;
	const struct sight_region *region = &state->region;

	return (struct shown_cone){
		.name = cone->object.name,
		.serial = cone->object.serial,
		.revision = state->revision,
		.color = cone->color,
		.glow = cone->glow,
		.screen = spaces_find_screen(cone->cones->states.scene, cone->placement.space,
					     cone->placement.screen),
		.transform = state->transform,
		.eye = region->cone.eye,
		.facing = region->cone.facing,
		.fov = region->cone.fov,
		.range = region->cone.range,
		.pieces = region->pieces,
		.piece_count = region->count,
	};
}

/* Returns whether every region is up to date. */
static bool update_regions(struct cones *cones, int64_t slice_ms)
{
	struct sight_slice slice = sight_slice_begin(slice_ms);

	while (!cone_regions_work(&cones->regions, &slice.budget))
		if (!sight_slice_renew(&slice))
			return false;
	return true;
}

void sight_prepare_frame(struct scene *scene)
{
	update_regions(cones_of(scene), FRAME_SLICE_MS);
}

const struct shown_cone *sight_shown_cones(const struct scene *scene, size_t *count)
{
	struct cones *cones = cones_of(scene);

	*count = 0;
	FOR_EACH_OBJECT(const struct cone, cone, &cones->table) {
		if (!cone_region_is_wanted(cone->state) || cone->state->region.count == 0)
			continue;
		cones->shown = memory_reserve(cones->shown, &cones->shown_capacity, *count + 1,
					      sizeof(*cones->shown));
		cones->shown[(*count)++] = show(cone);
	}
	return cones->shown;
}

int64_t sight_next_change_ns(const struct scene *scene)
{
	const struct cones *cones = cones_of(scene);

	FOR_EACH_OBJECT(const struct cone, cone, &cones->table)
		if (cone_region_is_wanted(cone->state) &&
		    cone_region_is_changing(&cones->regions, cone->state))
			return scene->now_ns;
	return NEVER;
}

bool sight_catch_up(struct scene *scene)
{
	struct cones *cones = cones_of(scene);

	cones->states.has_backlog = false;
	settle(scene);
	return !cones->states.has_backlog && update_regions(cones, 1);
}
