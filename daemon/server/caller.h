/* Who made a request. */
#pragma once

#include <stdbool.h>

#include "protocol/limit.h"

struct caller {
	char source[sizeof("button:") + LIMIT_NAME_BYTES]; /* user:NAME or button:NAME */
	bool draws_only;                                   /* it came through the draw socket */
};

/* The peer of a Unix socket. A user who has no name goes by number. */
struct caller caller_of_socket(int fd, bool draws_only);

struct caller caller_of_button(const char *name);
