#include "daemon/scene/object-table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "daemon/memory.h"
#include "protocol/error-code.h"

static int compare_names(const struct object *a, const struct object *b)
{
	return strcmp(a->name, b->name);
}

RB_GENERATE_INTERNAL(object_tree, object, link, compare_names, static inline)

void object_table_init(struct object_table *table, const struct object_type *type,
		       struct undo_log *undo_log)
{
	static struct undo_log never_open;

	*table = (struct object_table){.type = type, .undo_log = undo_log ? undo_log : &never_open};
}

static void destroy(void *target, void *object)
{
	const struct object_table *table = target;

	if (table->type->finish)
		table->type->finish(object);
	memory_refund(table->type->size);
	free(object);
}

/* Removes every object, past any undoing. */
static void clear(struct object_table *table)
{
	FOR_EACH_OBJECT(struct object, object, table) {
		RB_REMOVE(object_tree, &table->objects, object);
		destroy(table, object);
	}
}

void object_table_finish(struct object_table *table)
{
	object_table_unprotect_all(table);
	clear(table);
	*table = (struct object_table){0};
}

/* The first object whose name does not sort before `name`. `*exact` says that it has that name. */
static struct object *seek(const struct object_table *table, const char *name, bool *exact)
{
	struct object *found = NULL;

	*exact = false;
	for (struct object *object = RB_ROOT(&table->objects); object && !*exact;) {
		int order = strcmp(name, object->name);

		*exact = order == 0;
		found = order <= 0 ? object : found;
		object = order < 0 ? RB_LEFT(object, link) : RB_RIGHT(object, link);
	}
	return found;
}

void *object_table_find(const struct object_table *table, const char *name)
{
	bool exact = false;
	struct object *object = seek(table, name, &exact);

	return exact ? object : NULL;
}

void *object_table_first(const struct object_table *table)
{
	return RB_MIN(object_tree, (struct object_tree *)&table->objects);
}

void *object_table_next(const void *object)
{
	return RB_NEXT(object_tree, NULL, (struct object *)object);
}

void *object_table_require(const struct object_table *table, const char *name,
			   struct problem *problem)
{
	void *object = object_table_find(table, name);

	if (!object)
		problem_raise(problem, ERROR_NO_OBJECT, table->type->noun, "there is no %s '%s'",
			      table->type->noun, name);
	return object;
}

static void attach(void *target, void *object)
{
	struct object_table *table = target;

	RB_INSERT(object_tree, &table->objects, object);
	table->count++;
	table->draw_client_count += ((struct object *)object)->by_draw_client;
	table->revision++;
}

static void detach(struct object_table *table, struct object *object)
{
	RB_REMOVE(object_tree, &table->objects, object);
	table->count--;
	table->draw_client_count -= object->by_draw_client;
	table->revision++;
}

static void undo_insert(void *table, void *object)
{
	detach(table, object);
	destroy(table, object);
}

int object_table_require_room(const struct object_table *table, const char *name,
			      struct problem *problem)
{
	const char *noun = table->type->noun;
	const char *plural = strchr(noun, '\0')[-1] == 'x' ? "es" : "s";

	if (table->count >= table->type->limit)
		return problem_raise(problem, ERROR_NO_ROOM, noun,
				     "there is no room for '%s': the limit is %zu %s%s", name,
				     table->type->limit, noun, plural);
	if (table->undo_log->by_draw_client &&
	    table->draw_client_count >= DRAW_SHARE(table->type->limit))
		return problem_raise(
			problem, ERROR_NO_ROOM, noun,
			"there is no room for '%s': the draw socket's share is %zu %s%s", name,
			DRAW_SHARE(table->type->limit), noun, plural);
	return 0;
}

void *object_table_insert(struct object_table *table, const char *name, struct problem *problem)
{
	return object_table_require_room(table, name, problem) ? NULL
							       : object_table_add(table, name);
}

void *object_table_add(struct object_table *table, const char *name)
{
	static const struct undo_action action = {undo_insert, NULL};
	static _Atomic uint64_t last_serial;
	struct object *object = memory_new(table->type->size);
	memory_charge(table->type->size);
	object->by_draw_client = table->undo_log->by_draw_client;
	object->protected = object_table_protects(table, name);
	memcpy(object->name, name, strnlen(name, LIMIT_NAME_BYTES));
	object->serial = table->last_serial = ++last_serial;
	object->changed_by_draw_client = object->by_draw_client;
	object->is_tainted = table->undo_log->cause.is_tainted;
	attach(table, object);
	undo_log_record(table->undo_log, &action, table, object);
	return object;
}

static void undo_edit(void *target, void *object)
{
	struct object_table *table = target;

	table->revision++;
}

/*
 * One copy of an object serves a whole batch, which would otherwise save it once for each request.
 * The copy is no use across a point that the undo log may be undone to, hence `floor`.
 */
static bool already_saved(const struct undo_log *undo_log, const struct object *object)
{
	return object->saved_at > undo_log->floor && object->saved_at <= undo_log->count &&
	       undo_log->entries[object->saved_at - 1].target == object->name;
}

static void save(struct object_table *table, void *object)
{
	static const struct undo_action action = {undo_edit, NULL};

	undo_log_record(table->undo_log, &action, table, object);
	undo_log_save(table->undo_log, (char *)object + offsetof(struct object, name),
		      table->type->size - offsetof(struct object, name) -
			      table->type->unsaved_size);
	((struct object *)object)->saved_at = table->undo_log->count;
}

void object_table_edit(struct object_table *table, void *object)
{
	table->revision++;
	if (table->undo_log->open && !already_saved(table->undo_log, object))
		save(table, object);
	((struct object *)object)->changed_by_draw_client |= table->undo_log->by_draw_client;
	((struct object *)object)->is_tainted |= table->undo_log->cause.is_tainted;
}

void object_table_adopt(struct object_table *table, void *object)
{
	if (!((struct object *)object)->by_draw_client)
		return;
	object_table_edit(table, object);
	undo_log_save(table->undo_log, &table->draw_client_count, sizeof(table->draw_client_count));
	((struct object *)object)->by_draw_client = false;
	table->draw_client_count--;
}

bool object_table_protects(const struct object_table *table, const char *name)
{
	return table->protected_names && object_table_find(table->protected_names, name);
}

void object_table_protect(struct object_table *table, const char *name)
{
	static const struct object_type name_type = {"name", sizeof(struct object),
						     .limit = SIZE_MAX};

	if (*name == '\0' || object_table_protects(table, name))
		return;
	if (!table->protected_names) {
		table->protected_names = memory_new(sizeof(*table));
		object_table_init(table->protected_names, &name_type, NULL);
	}
	object_table_add(table->protected_names, name);

	struct object *object = object_table_find(table, name);
	if (object)
		object->protected = true;
}

void object_table_unprotect_all(struct object_table *table)
{
	if (!table->protected_names)
		return;
	FOR_EACH_OBJECT(struct object, object, table)
		object->protected = false;
	clear(table->protected_names);
	free(table->protected_names);
	table->protected_names = NULL;
}

int object_table_require_unprotected(const struct object_table *table, const char *name,
				     struct problem *problem)
{
	if (!table->undo_log->by_draw_client || !object_table_protects(table, name))
		return 0;
	return problem_raise(problem, ERROR_DRAW_SOCKET, "",
			     "the draw socket cannot change the cabinet's own %s '%s'; that takes "
			     "the group ooze",
			     table->type->noun, name);
}

static bool is_passed_by(const struct object_table *table, const struct object *object)
{
	return (table->undo_log->by_draw_client && object->protected) ||
	       (table->undo_log->spares_configured && object->section_number > 0);
}

void object_table_remove(struct object_table *table, void *object)
{
	static const struct undo_action action = {attach, destroy};

	detach(table, object);
	undo_log_record(table->undo_log, &action, table, object);
}

int object_table_each(struct object_table *table, const char *pattern,
		      int (*visit)(void *object, void *data), void *data, struct problem *problem)
{
	if (text_is_pattern(pattern))
		return object_table_each_from(table, pattern, "", visit, data);

	if (object_table_require_unprotected(table, pattern, problem))
		return -EACCES;

	void *object = object_table_require(table, pattern, problem);
	if (!object)
		return -ENOENT;
	return is_passed_by(table, object) ? 0 : visit(object, data);
}

int object_table_each_from(struct object_table *table, const char *pattern, const char *first,
			   int (*visit)(void *object, void *data), void *data)
{
	/* Only the names that begin with the pattern's fixed part can match. */
	char prefix[LIMIT_NAME_BYTES + 1];
	size_t length = strcspn(pattern, "*");
	snprintf(prefix, sizeof(prefix), "%.*s", (int)length, pattern);

	bool exact = false;
	for (struct object *object = seek(table, *first ? first : prefix, &exact), *next; object;
	     object = next) {
		next = object_table_next(object);
		if (strncmp(object->name, prefix, length) != 0)
			break;
		bool matches = text_match(pattern, object->name) && !is_passed_by(table, object);
		int error = matches ? visit(object, data) : 0;
		if (error)
			return error;
	}
	return 0;
}

void object_table_each_backwards(struct object_table *table, const char *pattern,
				 int (*visit)(void *object, void *data), void *data)
{
	/* No name holds this byte, so all that begin with the fixed part sort before `end`. */
	char end[LIMIT_NAME_BYTES + 2];
	size_t length = strcspn(pattern, "*");
	snprintf(end, sizeof(end), "%.*s\xff", (int)length, pattern);

	bool exact = false;
	struct object *object = seek(table, end, &exact);
	object = object ? RB_PREV(object_tree, NULL, object) : RB_MAX(object_tree, &table->objects);
	for (struct object *previous; object && strncmp(object->name, pattern, length) == 0;
	     object = previous) {
		previous = RB_PREV(object_tree, NULL, object);
		if (text_match(pattern, object->name))
			visit(object, data);
	}
}

static int stop_at_first(void *object, void *data)
{
	return -EALREADY;
}

bool object_table_has_match(struct object_table *table, const char *pattern)
{
	return table->count > 0 &&
	       object_table_each(table, pattern, stop_at_first, NULL, NULL) == -EALREADY;
}

static int remove_visited(void *object, void *table)
{
	object_table_remove(table, object);
	return 0;
}

int object_table_remove_matching(struct object_table *table, const char *pattern,
				 struct problem *problem)
{
	return object_table_each(table, pattern, remove_visited, table, problem);
}

void object_table_each_owned(struct object_table *table, uint64_t owner,
			     int (*visit)(void *object, void *data), void *data)
{
	for (struct object *object = RB_MAX(object_tree, &table->objects), *previous; object;
	     object = previous) {
		previous = RB_PREV(object_tree, NULL, object);
		if (object->owner == owner)
			visit(object, data);
	}
}

void object_table_drop_owner(struct object_table *table, uint64_t owner)
{
	object_table_each_owned(table, owner, remove_visited, table);
}
