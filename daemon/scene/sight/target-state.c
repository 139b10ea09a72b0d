#include "daemon/scene/sight/target-state.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"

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

/* A target that comes or goes may hide or uncover a pointer of its name. */
static void doubt_pointers(struct target_states *states)
{
	states->pointers_revision = UINT64_MAX;
}

struct target_state *target_state_create(struct target_states *states)
{
	struct target_state *target = memory_new(sizeof(*target));

	while (states->slots[states->lowest_free_slot])
		states->lowest_free_slot++;
	assert(states->lowest_free_slot < TARGET_SLOTS);
	target->slot = states->lowest_free_slot;
	states->slots[target->slot] = target;
	TAILQ_INSERT_TAIL(&states->list, target, link);
	doubt_pointers(states);
	return target;
}

void target_state_destroy(struct target_states *states, struct target_state *target)
{
	if (states->leaving)
		states->leaving(states->data, target);
	TAILQ_REMOVE(&states->list, target, link);
	TAILQ_INSERT_TAIL(&states->removed, target, link);
	doubt_pointers(states);
	if (target->seer_count == 0)
		target_state_release(states, target);
}

void target_state_release(struct target_states *states, struct target_state *target)
{
	TAILQ_REMOVE(&states->removed, target, link);
	states->slots[target->slot] = NULL;
	if (target->slot < states->lowest_free_slot)
		states->lowest_free_slot = target->slot;
	free(target);
}

static bool same_place(const struct subject *a, const struct subject *b)
{
	return sight_same_point(a->disc.center, b->disc.center) &&
	       a->disc.radius == b->disc.radius && sight_same_point(a->on_screen, b->on_screen) &&
	       strcmp(a->space, b->space) == 0;
}

void target_state_update(struct target_states *states, struct target_state *target,
			 const struct subject *subject)
{
	if (target->stamp != 0 && same_place(&target->subject, subject))
		return;
	target->subject = *subject;
	target->stamp = ++states->stamp;
	TAILQ_REMOVE(&states->list, target, link);
	TAILQ_INSERT_TAIL(&states->list, target, link);
}

void target_states_outdate_pointers(struct target_states *states)
{
	for (size_t i = 0; i < LIMIT_POINTERS && states->of_pointers[i]; i++)
		states->of_pointers[i]->stamp = 0;
	doubt_pointers(states);
}

static bool counts_as_target(const struct object_table *declared, const struct pointer *pointer)
{
	return pointer && pointer->visible && !object_table_find(declared, pointer->object.name);
}

/* Drops the states of pointers that have gone, and returns how many are left, still in order. */
static size_t drop_stale(struct target_states *states, const struct scene *scene,
			 const struct object_table *declared, struct target_state **kept)
{
	size_t count = 0;

	for (size_t i = 0; i < LIMIT_POINTERS && states->of_pointers[i]; i++) {
		struct target_state *target = states->of_pointers[i];
		const struct pointer *pointer = pointers_find(scene, target->subject.name);

		states->of_pointers[i] = NULL;
		if (counts_as_target(declared, pointer) &&
		    pointer->object.serial == target->pointer_serial)
			kept[count++] = target;
		else
			target_state_destroy(states, target);
	}
	return count;
}

void target_states_follow_pointers(struct target_states *states, const struct scene *scene,
				   const struct object_table *declared)
{

	if (states->pointers_revision == pointers_revision(scene))
		return;

	struct target_state *kept[LIMIT_POINTERS];
	size_t kept_count = drop_stale(states, scene, declared, kept);
	size_t reused = 0;
	size_t count = 0;
	FOR_EACH_OBJECT(const struct pointer, pointer, pointers_table(scene)) {
		if (!counts_as_target(declared, pointer))
			continue;

		struct subject subject = subject_of_pointer(scene, pointer);
		bool known = reused < kept_count &&
			     kept[reused]->pointer_serial == pointer->object.serial;
		struct target_state *target = known ? kept[reused++] : target_state_create(states);
		target->pointer_serial = pointer->object.serial;
		target_state_update(states, target, &subject);
		states->of_pointers[count++] = target;
	}
	states->pointers_revision = pointers_revision(scene);
}
