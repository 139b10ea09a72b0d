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

/* An interest lasts until the connection leaves. One that never joined may leave too. */
void audience_join(struct audience *audience, struct connection *connection, const char *pattern);
void audience_leave(struct audience *audience, const struct connection *connection);

/* Writes all whose patterns match, and perhaps some others, in order of joining. Returns how many.
 */
size_t audience_find(const struct audience *audience, const char *name,
		     struct connection *found[LIMIT_CONNECTIONS]);
