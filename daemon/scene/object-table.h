/* Named objects of one type, sorted by name. Every change goes through the undo log. */
#pragma once

#include <bsd/sys/tree.h>
#include <stdint.h>

#include "common/problem.h"
#include "daemon/scene/undo-log.h"
#include "protocol/limit.h"

/* The first member of whatever a table holds. */
struct object {
	RB_ENTRY(object) link; /* first, since a rollback restores only what follows it */
	char name[LIMIT_NAME_BYTES + 1];
	uint64_t owner;  /* the connection that it ends with, or 0 */
	uint64_t serial; /* rises in order of creation, in all tables, and is never used again */
	bool by_draw_client;         /* a client of the draw socket created it */
	bool changed_by_draw_client; /* or has ever edited it */
	bool protected;              /* its name is: see object_table_protect() */
	bool is_tainted;             /* a change with a tainted cause may still affect it */
	unsigned section_number;     /* its place in the configuration, from 1; or 0 */
	size_t saved_at;             /* the table's own: where the undo log has its copy */
};

struct object_type {
	const char *noun; /* for messages */
	size_t size;
	size_t limit;
	void (*finish)(void *object); /* frees what the object points to; may be NULL */
	size_t unsaved_size;          /* of its last members, which a rollback leaves alone */
};

struct object_table {
	const struct object_type *type;
	struct undo_log *undo_log;
	RB_HEAD(object_tree, object) objects;
	size_t count;
	size_t draw_client_count;
	struct object_table *protected_names; /* NULL if there are none */

	uint64_t last_serial;
	uint64_t revision; /* rises with each insertion, edit and removal, and their undoing */
};

/* With no undo log, no rollback changes the table. */
void object_table_init(struct object_table *table, const struct object_type *type,
		       struct undo_log *undo_log);
void object_table_finish(struct object_table *table);

void *object_table_find(const struct object_table *table, const char *name);

/* Like object_table_find(), but NULL comes with a not-found problem. */
void *object_table_require(const struct object_table *table, const char *name,
			   struct problem *problem);

/* Each gives NULL if there is none. */
void *object_table_first(const struct object_table *table);
void *object_table_next(const void *object);

/* Declares `item`, a pointer to `type`, and loops in order of name. The body may remove it. */
#define FOR_EACH_OBJECT(type, item, table)                                                         \
	for (type *item = object_table_first(table), *item##_next;                                 \
	     item && (item##_next = object_table_next(item), true); item = item##_next)

/* Adds a zeroed object under a name that is not in use. NULL comes with a limit problem. */
void *object_table_insert(struct object_table *table, const char *name, struct problem *problem);

/* The same in two steps, for whoever must have no failure in the second. */
int object_table_require_room(const struct object_table *table, const char *name,
			      struct problem *problem);
void *object_table_add(struct object_table *table, const char *name);

/* The object no longer counts as a draw client's. */
void object_table_adopt(struct object_table *table, void *object);

/*
 * Keeps draw clients from a name, whether or not an object has it: their patterns pass it by, and
 * to name it is denied. A rollback does not undo this.
 */
void object_table_protect(struct object_table *table, const char *name);
void object_table_unprotect_all(struct object_table *table);
bool object_table_protects(const struct object_table *table, const char *name);
int object_table_require_unprotected(const struct object_table *table, const char *name,
				     struct problem *problem);

/* Call before changing an object: a rollback puts its bytes back, but not what they point to. */
void object_table_edit(struct object_table *table, void *object);

/* Inside a transaction, the object's memory lasts until the commit. */
void object_table_remove(struct object_table *table, void *object);

/*
 * Calls `visit`, which may remove its object, for each match in order, until one fails. A plain
 * name that matches nothing is not-found; a pattern that matches nothing is no error.
 */
int object_table_each(struct object_table *table, const char *pattern,
		      int (*visit)(void *object, void *data), void *data, struct problem *problem);

/* The same with no not-found, from a name that matched before, or with "" from the start. */
int object_table_each_from(struct object_table *table, const char *pattern, const char *first,
			   int (*visit)(void *object, void *data), void *data);

/* The same from the last name back, for a pattern only. It cannot fail. */
void object_table_each_backwards(struct object_table *table, const char *pattern,
				 int (*visit)(void *object, void *data), void *data);

bool object_table_has_match(struct object_table *table, const char *pattern);

/* Removes the matches, with the errors of object_table_each(). */
int object_table_remove_matching(struct object_table *table, const char *pattern,
				 struct problem *problem);

/* Calls `visit`, which may remove its object, for each that `owner` has, from the last name back.
 */
void object_table_each_owned(struct object_table *table, uint64_t owner,
			     int (*visit)(void *object, void *data), void *data);

void object_table_drop_owner(struct object_table *table, uint64_t owner);
