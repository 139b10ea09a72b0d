/* Who made a request. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "daemon/scene/undo-log.h"
#include "protocol/limit.h"

struct caller {
	char source[sizeof("button:") + LIMIT_NAME_BYTES]; /* user:NAME, button:NAME or rule:NAME */
	uint64_t connection; /* which owns what it makes `owned`; 0 if there is none to answer */
	bool is_draw_client;
	bool is_tainted; /* these two are a rule's, as in struct cause */
	unsigned depth;
};

static inline struct cause caller_cause(const struct caller *caller)
{
	return (struct cause){caller->source, caller->depth,
			      caller->is_draw_client || caller->is_tainted};
}

/* The peer of a Unix socket. A user who has no name goes by number. */
struct caller caller_of_socket(int fd, bool is_draw_client);

/* A section of the configuration, such as the `button` called `coin`. */
struct caller caller_of_section(const char *kind, const char *name);
