/* The targets and visible pointers, in the order in which they last changed. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/scene/pointer/pointer.h"
#include "daemon/scene/sight-private.h"

/* A target that comes or goes may hide or uncover a pointer of its name. */
static void doubt_pointers(struct sight *sight)
{
	sight->pointers_revision = UINT64_MAX;
}

struct mark *mark_create(struct sight *sight)
{
	struct mark *mark = memory_new(sizeof(*mark));

	while (sight->slots[sight->lowest_free_slot])
		sight->lowest_free_slot++;
	assert(sight->lowest_free_slot < MARKS_MAX);
	mark->slot = sight->lowest_free_slot;
	sight->slots[mark->slot] = mark;
	TAILQ_INSERT_TAIL(&sight->marks, mark, link);
	doubt_pointers(sight);
	return mark;
}

void mark_destroy(struct sight *sight, struct mark *mark)
{
	gazes_forget_mark(sight, mark);
	TAILQ_REMOVE(&sight->marks, mark, link);
	sight->slots[mark->slot] = NULL;
	if (mark->slot < sight->lowest_free_slot)
		sight->lowest_free_slot = mark->slot;
	doubt_pointers(sight);
	free(mark);
}

static bool same_place(const struct subject *a, const struct subject *b)
{
	return sight_same_point(a->disc.center, b->disc.center) &&
	       a->disc.radius == b->disc.radius && sight_same_point(a->on_screen, b->on_screen) &&
	       strcmp(a->space, b->space) == 0;
}

void mark_update(struct sight *sight, struct mark *mark, const struct subject *subject)
{
	if (mark->stamp != 0 && same_place(&mark->subject, subject))
		return;
	mark->subject = *subject;
	mark->stamp = ++sight->stamp;
	TAILQ_REMOVE(&sight->marks, mark, link);
	TAILQ_INSERT_TAIL(&sight->marks, mark, link);
}

static bool counts_as_target(const struct sight *sight, const struct pointer *pointer)
{
	return pointer && pointer->visible &&
	       !object_table_find(&sight->targets, pointer->object.name);
}

/* Drops the marks of pointers that have gone, and returns how many are left, still in order. */
static size_t drop_stale_marks(struct sight *sight, struct mark **kept)
{
	size_t count = 0;

	for (size_t i = 0; i < LIMIT_POINTERS && sight->pointer_marks[i]; i++) {
		struct mark *mark = sight->pointer_marks[i];
		const struct pointer *pointer = pointers_find(sight->scene, mark->subject.name);

		sight->pointer_marks[i] = NULL;
		if (counts_as_target(sight, pointer) &&
		    pointer->object.serial == mark->pointer_serial)
			kept[count++] = mark;
		else
			mark_destroy(sight, mark);
	}
	return count;
}

void marks_follow_pointers(struct sight *sight)
{
	const struct scene *scene = sight->scene;

	if (sight->pointers_revision == pointers_revision(scene))
		return;

	struct mark *kept[LIMIT_POINTERS];
	size_t kept_count = drop_stale_marks(sight, kept);
	size_t reused = 0;
	size_t count = 0;
	FOR_EACH_OBJECT(const struct pointer, pointer, pointers_table(scene)) {
		if (!counts_as_target(sight, pointer))
			continue;

		struct subject subject = subject_of_pointer(scene, pointer);
		bool known = reused < kept_count &&
			     kept[reused]->pointer_serial == pointer->object.serial;
		struct mark *mark = known ? kept[reused++] : mark_create(sight);
		mark->pointer_serial = pointer->object.serial;
		mark_update(sight, mark, &subject);
		sight->pointer_marks[count++] = mark;
	}
	sight->pointers_revision = pointers_revision(scene);
}
