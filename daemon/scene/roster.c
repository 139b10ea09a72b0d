#include "daemon/scene/roster.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "protocol/text.h"

void roster_init(struct roster *roster, const struct roster_kind *kind, struct journal *journal)
{
	*roster = (struct roster){.kind = kind, .journal = journal};
}

static void destroy(void *target, void *object)
{
	const struct roster *roster = target;

	if (roster->kind->finish)
		roster->kind->finish(object);
	free(object);
}

void roster_finish(struct roster *roster)
{
	for (size_t i = 0; i < roster->count; i++)
		destroy(roster, roster->objects[i]);
	free(roster->objects);
	*roster = (struct roster){0};
}

/* The index of the first object whose name does not sort before `name`. */
static size_t position(const struct roster *roster, const char *name)
{
	size_t low = 0;
	size_t high = roster->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (strcmp(roster->objects[middle]->name, name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void *roster_find(const struct roster *roster, const char *name)
{
	size_t index = position(roster, name);

	if (index < roster->count && strcmp(roster->objects[index]->name, name) == 0)
		return roster->objects[index];
	return NULL;
}

void *roster_require(const struct roster *roster, const char *name, struct problem *problem)
{
	void *object = roster_find(roster, name);

	if (!object)
		problem_set(problem, -ENOENT, "there is no %s '%s'", roster->kind->noun, name);
	return object;
}

static void attach(void *target, void *data)
{
	struct roster *roster = target;
	struct object *object = data;
	size_t index = position(roster, object->name);

	roster->objects = memory_reserve(roster->objects, &roster->capacity, roster->count + 1,
					 sizeof(void *));
	memmove(roster->objects + index + 1, roster->objects + index,
		(roster->count - index) * sizeof(void *));
	roster->objects[index] = object;
	roster->count++;
	roster->revision++;
}

static void detach(struct roster *roster, const struct object *object)
{
	size_t index = position(roster, object->name);

	assert(index < roster->count && roster->objects[index] == object);
	roster->count--;
	memmove(roster->objects + index, roster->objects + index + 1,
		(roster->count - index) * sizeof(void *));
	roster->revision++;
}

static void undo_insert(void *roster, void *object)
{
	detach(roster, object);
	destroy(roster, object);
}

void *roster_insert(struct roster *roster, const char *name, struct problem *problem)
{
	static const struct journal_action action = {undo_insert, NULL};

	if (roster->count >= roster->kind->limit) {
		problem_set(problem, -E2BIG, "there is no room for '%s': the limit is %zu %ss",
			    name, roster->kind->limit, roster->kind->noun);
		return NULL;
	}

	struct object *object = memory_new(roster->kind->size);
	snprintf(object->name, sizeof(object->name), "%s", name);
	object->serial = ++roster->last_serial;
	attach(roster, object);
	journal_record(roster->journal, &action, roster, object);
	return object;
}

static void undo_edit(void *target, void *object)
{
	struct roster *roster = target;

	roster->revision++;
}

/*
 * One copy of an object serves a whole batch, which would otherwise save it once for each request.
 * The copy is no use across a point that the journal may be undone to, hence `floor`.
 */
static bool already_saved(const struct journal *journal, const struct object *object)
{
	return object->saved_at > journal->floor && object->saved_at <= journal->count &&
	       journal->entries[object->saved_at - 1].target == object;
}

void roster_edit(struct roster *roster, void *object)
{
	static const struct journal_action action = {undo_edit, NULL};

	roster->revision++;
	if (!roster->journal->open || already_saved(roster->journal, object))
		return;
	journal_record(roster->journal, &action, roster, object);
	journal_save(roster->journal, object, roster->kind->size);
	((struct object *)object)->saved_at = roster->journal->count;
}

void roster_remove(struct roster *roster, void *object)
{
	static const struct journal_action action = {attach, destroy};

	detach(roster, object);
	journal_record(roster->journal, &action, roster, object);
}

int roster_each(struct roster *roster, const char *pattern, int (*visit)(void *object, void *data),
		void *data, struct problem *problem)
{
	if (!text_is_pattern(pattern)) {
		void *object = roster_require(roster, pattern, problem);
		return object ? visit(object, data) : -ENOENT;
	}

	/* Only the names that begin with the pattern's fixed part can match. */
	char prefix[LIMIT_NAME_BYTES + 1];
	size_t length = strcspn(pattern, "*");
	snprintf(prefix, sizeof(prefix), "%.*s", (int)length, pattern);
	for (size_t i = position(roster, prefix); i < roster->count;) {
		struct object *object = roster->objects[i];
		size_t count = roster->count;
		if (strncmp(object->name, prefix, length) != 0)
			break;
		bool matches = text_match(pattern, object->name);
		roster->journal->effort += matches ? EFFORT_VISIT : EFFORT_LOOK;
		int error = matches ? visit(object, data) : 0;
		if (error)
			return error;
		i += roster->count >= count;
	}
	return 0;
}

static int remove_visited(void *object, void *roster)
{
	roster_remove(roster, object);
	return 0;
}

int roster_remove_matching(struct roster *roster, const char *pattern, struct problem *problem)
{
	return roster_each(roster, pattern, remove_visited, roster, problem);
}

void roster_drop_owner(struct roster *roster, uint64_t owner)
{
	for (size_t i = roster->count; i-- > 0;)
		if (roster->objects[i]->owner == owner)
			roster_remove(roster, roster->objects[i]);
}
