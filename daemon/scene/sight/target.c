#include "daemon/scene/sight/target.h"

#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "daemon/memory.h"

static void finish(void *object)
{
	struct target *target = object;

	if (target->state)
		target_state_destroy(&target->targets->states, target->state);
}

static const struct object_type type = {"target", sizeof(struct target), LIMIT_TARGETS,
					.finish = finish};

static void init(struct scene *scene)
{
	struct targets *targets = targets_of(scene);

	targets->scene = scene;
	TAILQ_INIT(&targets->states.list);
	TAILQ_INIT(&targets->states.removed);
}

static void finish_targets(struct scene *scene)
{
	for (size_t i = 0; i < LIMIT_POINTERS; i++)
		free(targets_of(scene)->states.of_pointers[i]);
}

static void clear(struct scene *scene, const char *pattern)
{
	object_table_remove_matching(&targets_of(scene)->table, pattern, NULL);
}

static void drop_owner(struct scene *scene, uint64_t owner)
{
	object_table_drop_owner(&targets_of(scene)->table, owner);
}

const struct scene_kind target_kind = {
	.size = sizeof(struct targets),
	.tables = {{offsetof(struct targets, table), .type = &type}},
	.init = init,
	.finish = finish_targets,
	.clear = clear,
	.drop_owner = drop_owner,
};

struct subject subject_of_target(const struct target *target)
{
	const struct scene *scene = target->targets->scene;
	struct space_point at = placement_point(scene, &target->placement);
	struct subject subject = {
		.kind = SUBJECT_TARGET,
		.disc = {{at.x, at.y},
			 placement_distance(scene, &target->placement, target->radius)},
	};

	memcpy(subject.name, target->object.name, sizeof(subject.name));
	memcpy(subject.space, target->placement.space, sizeof(subject.space));
	return subject;
}

int subject_find(const struct scene *scene, const char *name, struct subject *subject,
		 struct problem *problem)
{
	const struct target *target = object_table_find(&targets_of(scene)->table, name);
	const struct pointer *pointer = target ? NULL : pointers_find(scene, name);

	if (!target && !pointer)
		return problem_raise(problem, ERROR_NO_OBJECT, "target",
				     "there is no target or pointer '%s'", name);
	*subject = target ? subject_of_target(target) : subject_of_pointer(scene, pointer);
	return 0;
}

static void target_resolve(struct target *target)
{
	struct subject subject = subject_of_target(target);

	if (!target->state)
		target->state = target_state_create(&target->targets->states);
	target_state_update(&target->targets->states, target->state, &subject);
}

void targets_resolve(struct scene *scene)
{
	FOR_EACH_OBJECT(struct target, target, &targets_of(scene)->table)
		target_resolve(target);
	targets_of(scene)->states.pointers_revision = UINT64_MAX;
}

static void keep(void *target, void *unused)
{
	target_resolve(target);
}

struct target_change {
	const struct options *options;
	uint64_t owner;
	struct problem *problem;
};

static int change_target(void *object, void *data)
{
	static const struct undo_action action = {NULL, keep};
	const struct target_change *change = data;
	const struct value *at = options_get(change->options, TARGET_OPTION_AT);
	const struct value *radius = options_get(change->options, TARGET_OPTION_RADIUS);
	struct target *target = object;
	struct scene *scene = target->targets->scene;

	object_table_edit(&target->targets->table, target);
	if (at)
		target->placement.at = at->place;
	if (radius)
		target->radius = radius->length;

	scene_set_owner(scene, &target->object, options_get(change->options, TARGET_OPTION_OWNED),
			change->owner);

	int error = spaces_choose(scene, options_get(change->options, TARGET_OPTION_SPACE),
				  target->placement.space, change->problem);
	if (!error)
		undo_log_record(&scene->undo_log, &action, target, NULL);
	return error;
}

int targets_set(struct scene *scene, const char *pattern, const struct options *options,
		uint64_t owner, struct problem *problem)
{
	struct object_table *targets = &targets_of(scene)->table;

	if (!text_is_pattern(pattern) && !object_table_find(targets, pattern)) {
		if (!options_get(options, TARGET_OPTION_AT))
			return problem_set(problem, -EINVAL, "the new target '%s' needs at=X,Y",
					   pattern);

		struct target *target = object_table_insert(targets, pattern, problem);
		if (!target)
			return -E2BIG;
		target->targets = targets_of(scene);
	}
	return object_table_each(targets, pattern, change_target,
				 &(struct target_change){options, owner, problem}, problem);
}
