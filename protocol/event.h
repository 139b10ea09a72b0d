/* The events, as protocol/ooze.toml describes them. */
#pragma once

#include "protocol/value.h"

struct event_spec {
	const char *name;
	bool internal;              /* for the daemon's own use: no client gets it */
	const struct field *fields; /* the draw socket sees those whose rights are RIGHT_DRAW */
	size_t field_count;
};

extern const struct event_spec event_table[EVENT_COUNT];
