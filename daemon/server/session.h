/* A connection's input as requests: lines, payloads, batches, and answers that take steps. */
#pragma once

#include "daemon/server/ledger.h"

/* What the sessions of one socket share. Set the first three, and zero the rest. */
struct sessions {
	struct services *services;
	struct ledger *ledger;
	struct connections *connections;
	size_t queued_bytes;      /* of open batches, and of images on their way */
	size_t large_image_bytes; /* of those on their way that are larger than a batch */
};

extern const struct connection_listener session_listener;

/* It lasts as long as the connection, whose listener must be the one above. */
void session_start(struct sessions *sessions, struct connection *connection, struct caller caller);
