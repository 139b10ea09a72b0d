#include <string.h>

#include "common/text.h"
#include "daemon/scene/pointer/pointer.h"
#include "daemon/scene/sight-private.h"

static void finish(void *object)
{
	struct target *target = object;

	if (target->mark)
		mark_destroy(target->sight, target->mark);
}

const struct object_type target_kind = {"target", sizeof(struct target), LIMIT_TARGETS, finish};

struct object_table *targets_table(const struct scene *scene)
{
	return &scene->sight->targets;
}

struct subject subject_of_target(const struct target *target)
{
	const struct scene *scene = target->sight->scene;
	struct subject subject = {
		.kind = SUBJECT_TARGET,
		.disc = {sight_resolve_place(scene, target->space, &target->at),
			 sight_resolve_distance(scene, target->space, target->radius)},
	};

	memcpy(subject.name, target->object.name, sizeof(subject.name));
	memcpy(subject.space, target->space, sizeof(subject.space));
	return subject;
}

struct subject subject_of_pointer(const struct scene *scene, const struct pointer *pointer)
{
	struct goo_point position = pointer_position_in_space(scene, pointer);
	struct subject subject = {
		.kind = pointer->visible ? SUBJECT_POINTER : SUBJECT_HIDDEN_POINTER,
		.disc.center = {position.x, position.y},
		.on_screen = {pointer->x, pointer->y},
	};

	memcpy(subject.name, pointer->object.name, sizeof(subject.name));
	memcpy(subject.space, pointer->look.space, sizeof(subject.space));
	return subject;
}

int subject_find(const struct scene *scene, const char *name, struct subject *subject,
		 struct problem *problem)
{
	const struct target *target = object_table_find(&scene->sight->targets, name);
	const struct pointer *pointer = target ? NULL : pointers_find(scene, name);

	if (!target && !pointer)
		return problem_set(problem, -ENOENT, "there is no target or pointer '%s'", name);
	*subject = target ? subject_of_target(target) : subject_of_pointer(scene, pointer);
	return 0;
}

bool subject_locate(const struct subject *subject, const char *space,
		    const struct space_transform *transform, struct sight_disc *disc)
{
	if (subject->kind == SUBJECT_HIDDEN_POINTER)
		return false;
	if (strcmp(subject->space, space) == 0) {
		*disc = subject->disc;
		return true;
	}
	if (subject->kind == SUBJECT_TARGET)
		return false;
	*disc = (struct sight_disc){
		.center = {(subject->on_screen.x - transform->offset_x) / transform->scale_x,
			   (subject->on_screen.y - transform->offset_y) / transform->scale_y}};
	return true;
}

void target_resolve(struct target *target)
{
	struct subject subject = subject_of_target(target);

	if (!target->mark)
		target->mark = mark_create(target->sight);
	mark_update(target->sight, target->mark, &subject);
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
	struct scene *scene = target->sight->scene;

	object_table_edit(&target->sight->targets, target);
	if (at)
		target->at = at->place;
	if (radius)
		target->radius = radius->length;

	int error = sight_set_belonging(scene, &target->object, target->space,
					options_get(change->options, TARGET_OPTION_SPACE),
					options_get(change->options, TARGET_OPTION_OWNED),
					change->owner, change->problem);
	if (!error)
		undo_log_record(&scene->undo_log, &action, target, NULL);
	return error;
}

int targets_set(struct scene *scene, const char *pattern, const struct options *options,
		uint64_t owner, struct problem *problem)
{
	struct object_table *targets = targets_table(scene);

	if (!text_is_pattern(pattern) && !object_table_find(targets, pattern)) {
		if (!options_get(options, TARGET_OPTION_AT))
			return problem_set(problem, -EINVAL, "the new target '%s' needs at=X,Y",
					   pattern);

		struct target *target = object_table_insert(targets, pattern, problem);
		if (!target)
			return -E2BIG;
		target->sight = scene->sight;
	}
	return object_table_each(targets, pattern, change_target,
				 &(struct target_change){options, owner, problem}, problem);
}
