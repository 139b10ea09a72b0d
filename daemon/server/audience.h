/*
 * Finds the connections that may care about a name, without asking each. A pattern is filed under a
 * hash of what comes before its first star, and a name looks under each of its own beginnings.
 */
#pragma once

#include <stddef.h>

#include "protocol/limit.h"

#define AUDIENCE_BUCKETS 1024

struct connection;

struct seat_set {
	uint64_t words[LIMIT_CONNECTIONS / 64];
};

/* All zeroes is empty. */
struct audience {
	struct connection *seats[LIMIT_CONNECTIONS];
	size_t count;
	struct seat_set buckets[AUDIENCE_BUCKETS];
};

/* `*seat` is the connection's own: 0 until it first joins. An interest lasts until it leaves. */
void audience_join(struct audience *audience, struct connection *connection, size_t *seat,
		   const char *pattern);
void audience_leave(struct audience *audience, size_t seat);

/* Writes all whose patterns match, and perhaps some others, and returns how many. */
size_t audience_find(const struct audience *audience, const char *name,
		     struct connection *found[LIMIT_CONNECTIONS]);
