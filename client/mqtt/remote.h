/* What the network may ask of the cabinet: requests and notices. */
#pragma once

#include "client/ooze.h"
#include "common/buffer.h"
#include "common/problem.h"

enum remote_route {
	REMOTE_RESTRICTED, /* the daemon judges it, by the draw socket's rights */
	REMOTE_PAYMENT,    /* it needs full rights, and the owner allows it */
};

/* Neither connection may reconnect by itself: a new one would not be restricted. */
struct remote {
	struct ooze *full;
	struct ooze *restricted;
	bool allows_credit;
};

/* Each takes a message that has a NUL after its `length` bytes. */

/* Returns the route that the request takes, or why the bridge refuses it. */
int remote_judge(const char *line, size_t length, bool allows_credit, struct problem *problem);

/* Makes the request, and appends its answer in the protocol's words. */
void remote_request(const struct remote *remote, const char *line, size_t length,
		    struct buffer *answer);

void remote_notify(const struct remote *remote, const char *words, size_t length);
