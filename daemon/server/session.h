/*
 * Joins a connection to the core: in each of its turns, requests are read and made, and what they
 * answer is sent. One that does not read its replies is no longer read from.
 */
#pragma once

#include "daemon/core/services.h"

#define SESSIONS_FULL "the daemon has as many connections as it can take"

/* Those of one socket, oldest first. */
struct sessions {
	TAILQ_HEAD(, session) list;
	size_t count;
	size_t overflow_count; /* of those */
};

/*
 * Takes over the socket, unless it fails. An `overflow` session is one too many: it may make
 * durable requests, and is refused after any other, or after a second of silence.
 */
int session_start(struct sessions *sessions, struct services *services, int fd, bool is_draw_client,
		  bool overflow);

/* Refuses the oldest overflow session that is not paying. False if there is none. */
bool sessions_evict(struct sessions *sessions);

/* Sends what can be sent, and closes them all. */
void sessions_finish(struct sessions *sessions);
