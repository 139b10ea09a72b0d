/* The events, as protocol/ooze.toml describes them. */
#pragma once

#include <string.h>

#include "protocol/value.h"

struct event_spec {
	const char *name;
	bool internal;              /* for the daemon's own use: no client gets it */
	const struct field *fields; /* the draw socket sees those whose rights are RIGHT_DRAW */
	size_t field_count;
};

extern const struct event_spec event_table[EVENT_COUNT];

/* NULL for one that only a later daemon has. */
static inline const struct event_spec *event_find(const char *name)
{
	for (size_t i = 0; i < EVENT_COUNT; i++)
		if (strcmp(event_table[i].name, name) == 0)
			return &event_table[i];
	return NULL;
}
