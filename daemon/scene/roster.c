#include "daemon/scene/roster.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "protocol/text.h"

static int compare_names(const struct object *a, const struct object *b)
{
	return strcmp(a->name, b->name);
}

RB_GENERATE_INTERNAL(object_tree, object, link, compare_names, static inline)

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

void roster_clear(struct roster *roster)
{
	ROSTER_FOR_EACH(struct object, object, roster) {
		RB_REMOVE(object_tree, &roster->objects, object);
		destroy(roster, object);
	}
	roster->count = 0;
}

void roster_finish(struct roster *roster)
{
	roster_clear(roster);
	*roster = (struct roster){0};
}

void roster_init_set(struct roster *roster)
{
	static const struct roster_kind kind = {"member", sizeof(struct member), SIZE_MAX, NULL};
	static struct journal never_open;

	roster_init(roster, &kind, &never_open);
}

struct member *roster_join(struct roster *roster, const char *name)
{
	struct member *member = roster_find(roster, name);

	return member ? member : roster_insert(roster, name, NULL);
}

/* The first object whose name does not sort before `name`. `*exact` says that it has that name. */
static struct object *seek(const struct roster *roster, const char *name, bool *exact)
{
	struct object *found = NULL;

	*exact = false;
	for (struct object *object = RB_ROOT(&roster->objects); object && !*exact;) {
		int order = strcmp(name, object->name);

		*exact = order == 0;
		found = order <= 0 ? object : found;
		object = order < 0 ? RB_LEFT(object, link) : RB_RIGHT(object, link);
	}
	return found;
}

void *roster_find(const struct roster *roster, const char *name)
{
	bool exact = false;
	struct object *object = seek(roster, name, &exact);

	return exact ? object : NULL;
}

void *roster_first(const struct roster *roster)
{
	return RB_MIN(object_tree, (struct object_tree *)&roster->objects);
}

void *roster_next(const void *object)
{
	return RB_NEXT(object_tree, NULL, (struct object *)object);
}

void *roster_require(const struct roster *roster, const char *name, struct problem *problem)
{
	void *object = roster_find(roster, name);

	if (!object)
		problem_set(problem, -ENOENT, "there is no %s '%s'", roster->kind->noun, name);
	return object;
}

static void attach(void *target, void *object)
{
	struct roster *roster = target;

	RB_INSERT(object_tree, &roster->objects, object);
	roster->count++;
	roster->revision++;
}

static void detach(struct roster *roster, struct object *object)
{
	RB_REMOVE(object_tree, &roster->objects, object);
	roster->count--;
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
	memcpy(object->name, name, strnlen(name, LIMIT_NAME_BYTES));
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
	       journal->entries[object->saved_at - 1].target == object->name;
}

void roster_edit(struct roster *roster, void *object)
{
	static const struct journal_action action = {undo_edit, NULL};

	roster->revision++;
	if (!roster->journal->open || already_saved(roster->journal, object))
		return;
	journal_record(roster->journal, &action, roster, object);
	journal_save(roster->journal, (char *)object + offsetof(struct object, name),
		     roster->kind->size - offsetof(struct object, name) - roster->unsaved_size);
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

	bool exact = false;
	for (struct object *object = seek(roster, prefix, &exact), *next; object; object = next) {
		next = roster_next(object);
		if (strncmp(object->name, prefix, length) != 0)
			break;
		bool matches = text_match(pattern, object->name);
		roster->journal->effort += matches ? EFFORT_VISIT : EFFORT_LOOK;
		int error = matches ? visit(object, data) : 0;
		if (error)
			return error;
	}
	return 0;
}

void roster_each_backwards(struct roster *roster, const char *pattern,
			   int (*visit)(void *object, void *data), void *data)
{
	/* No name holds this byte, so all that begin with the fixed part sort before `end`. */
	char end[LIMIT_NAME_BYTES + 2];
	size_t length = strcspn(pattern, "*");
	snprintf(end, sizeof(end), "%.*s\xff", (int)length, pattern);

	bool exact = false;
	struct object *object = seek(roster, end, &exact);
	object =
		object ? RB_PREV(object_tree, NULL, object) : RB_MAX(object_tree, &roster->objects);
	for (struct object *previous; object && strncmp(object->name, pattern, length) == 0;
	     object = previous) {
		previous = RB_PREV(object_tree, NULL, object);
		if (text_match(pattern, object->name))
			visit(object, data);
	}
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

void roster_each_owned(struct roster *roster, uint64_t owner,
		       int (*visit)(void *object, void *data), void *data)
{
	for (struct object *object = RB_MAX(object_tree, &roster->objects), *previous; object;
	     object = previous) {
		previous = RB_PREV(object_tree, NULL, object);
		if (object->owner == owner)
			visit(object, data);
	}
}

void roster_drop_owner(struct roster *roster, uint64_t owner)
{
	roster_each_owned(roster, owner, remove_visited, roster);
}
