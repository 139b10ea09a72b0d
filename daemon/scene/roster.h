/* Named objects of one kind, sorted by name. Every change goes through the journal. */
#pragma once

#include <bsd/sys/tree.h>
#include <stdint.h>

#include "daemon/scene/journal.h"
#include "protocol/limit.h"
#include "protocol/problem.h"

/* The first member of whatever a roster holds. */
struct object {
	RB_ENTRY(object) link; /* first, since a rollback restores only what follows it */
	char name[LIMIT_NAME_BYTES + 1];
	uint64_t owner;  /* the connection that it ends with, or 0 */
	uint64_t serial; /* rises in order of creation, and is never used again */
	size_t saved_at; /* the roster's own: where the journal has its copy */
};

struct roster_kind {
	const char *noun; /* for messages */
	size_t size;
	size_t limit;
	void (*finish)(void *object); /* frees what the object points to; may be NULL */
};

struct roster {
	const struct roster_kind *kind;
	struct journal *journal;
	RB_HEAD(object_tree, object) objects;
	size_t count;
	size_t unsaved_size; /* of each object's last members, which a rollback leaves alone */
	uint64_t last_serial;
	uint64_t revision; /* rises with each insertion, edit and removal, and their undoing */
};

void roster_init(struct roster *roster, const struct roster_kind *kind, struct journal *journal);
void roster_finish(struct roster *roster);

/* A set is a roster of these, which has no limit, and which no rollback changes. */
struct member {
	struct object object;
	void *data; /* not its own */
};

void roster_init_set(struct roster *roster);

/* Finds the member of a set, or adds it. */
struct member *roster_join(struct roster *roster, const char *name);
void roster_clear(struct roster *roster);

void *roster_find(const struct roster *roster, const char *name);

/* Like roster_find(), but NULL comes with a not-found problem. */
void *roster_require(const struct roster *roster, const char *name, struct problem *problem);

/* Each gives NULL if there is none. */
void *roster_first(const struct roster *roster);
void *roster_next(const void *object);

/* Declares `item`, a pointer to `type`, and loops in order of name. The body may remove it. */
#define ROSTER_FOR_EACH(type, item, roster)                                                        \
	for (type *item = roster_first(roster), *item##_next;                                      \
	     item && (item##_next = roster_next(item), true); item = item##_next)

/* Adds a zeroed object under a name that is not in use. NULL comes with a limit problem. */
void *roster_insert(struct roster *roster, const char *name, struct problem *problem);

/* Call before changing an object: a rollback puts its bytes back, but not what they point to. */
void roster_edit(struct roster *roster, void *object);

/* Inside a transaction, the object's memory lasts until the commit. */
void roster_remove(struct roster *roster, void *object);

/*
 * Calls `visit`, which may remove its object, for each match in order, until one fails. A plain
 * name that matches nothing is not-found; a pattern that matches nothing is no error.
 */
int roster_each(struct roster *roster, const char *pattern, int (*visit)(void *object, void *data),
		void *data, struct problem *problem);

/* The same from the last name back, for a pattern only. It cannot fail, and counts no effort. */
void roster_each_backwards(struct roster *roster, const char *pattern,
			   int (*visit)(void *object, void *data), void *data);

/* Removes the matches, with the errors of roster_each(). */
int roster_remove_matching(struct roster *roster, const char *pattern, struct problem *problem);

/* Calls `visit`, which may remove its object, for each that `owner` has, from the last name back.
 */
void roster_each_owned(struct roster *roster, uint64_t owner,
		       int (*visit)(void *object, void *data), void *data);

void roster_drop_owner(struct roster *roster, uint64_t owner);
