/* Named objects of one kind, sorted by name. Every change goes through the journal. */
#pragma once

#include <stdint.h>

#include "daemon/scene/journal.h"
#include "protocol/limit.h"
#include "protocol/problem.h"

/* The first member of whatever a roster holds. */
struct object {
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
	struct object **objects;
	size_t count;
	size_t capacity;
	uint64_t last_serial;
	uint64_t revision; /* rises with each insertion, edit and removal, and their undoing */
};

void roster_init(struct roster *roster, const struct roster_kind *kind, struct journal *journal);
void roster_finish(struct roster *roster);

void *roster_find(const struct roster *roster, const char *name);

/* Like roster_find(), but NULL comes with a not-found problem. */
void *roster_require(const struct roster *roster, const char *name, struct problem *problem);

static inline void *roster_at(const struct roster *roster, size_t index)
{
	return roster->objects[index];
}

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

/* Removes the matches, with the errors of roster_each(). */
int roster_remove_matching(struct roster *roster, const char *pattern, struct problem *problem);

void roster_drop_owner(struct roster *roster, uint64_t owner);
