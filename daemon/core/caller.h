/* Who made a request. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/limit.h"

struct caller {
	char source[sizeof("button:") + LIMIT_NAME_BYTES]; /* user:NAME or button:NAME */
	uint64_t connection; /* which owns what it makes `owned`; 0 if there is none to answer */
	bool is_draw_client;
};

/* The peer of a Unix socket. A user who has no name goes by number. */
struct caller caller_of_socket(int fd, bool is_draw_client);

/* A section of the configuration, such as the `button` called `coin`. */
struct caller caller_of_section(const char *kind, const char *name);
