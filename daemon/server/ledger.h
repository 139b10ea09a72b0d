/*
 * Makes changes, and puts those to persistent timers on disk first.
 *
 * A batch that needs the disk is rolled back and queued. All that are queued are then tried
 * together, the state that they lead to is written, and the trial is rolled back. Only once the
 * write has succeeded are they run for real and answered. So nothing is seen or acknowledged before
 * it is safe, a failed write changes nothing, and a crowd of coins shares one sync.
 */
#pragma once

#include "daemon/server/batch.h"

/* All zeroes, but for the first two, is idle. */
struct ledger {
	struct services *services;
	struct scene *scene;
	struct entry *first;
	struct entry *last;
	size_t waiting;
	size_t queued_bytes;
	size_t writing; /* how many of the first entries the write under way is for */
	uint64_t props_revision;
	struct buffer reply;
	struct parsed_line scratch;

	int64_t checkpoint_ns; /* when running time is next written; 0 if it need not be */
	bool rewrite;          /* the disk may hold something that was never made */
};

/* Takes over the batch's content. The answer goes to the connection, or if NULL to the log. */
void ledger_apply(struct ledger *ledger, struct batch *batch, struct connection *connection);

/* Starts what writing is due, and returns the scene time at which more will be. */
int64_t ledger_tend(struct ledger *ledger);

/* Runs the loop until all is on disk. */
void ledger_finish(struct ledger *ledger, uv_loop_t *loop);
