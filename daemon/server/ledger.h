/*
 * Makes changes, and puts those to persistent timers on disk first.
 *
 * A batch that turns out to need the disk is a trial: its rows are taken, and it is rolled back.
 * Once they are synced it runs a second time, for real, and is answered. So nothing is seen or
 * acknowledged before it is safe, and a failed write changes nothing.
 *
 * Meanwhile its timers are pinned. A batch that names a pinned timer waits, untried, so changes to
 * one timer are made in order of arrival, and everything else goes on. That can alter what the
 * second run does, as when a new timer has joined its pattern. The second run is what counts: the
 * disk is corrected, and only then is the answer given.
 */
#pragma once

#include <sys/queue.h>

#include "daemon/server/batch.h"

TAILQ_HEAD(entries, entry);

struct ledger {
	struct services *services;
	struct scene *scene;
	size_t queued_bytes;

	/* The rest is private. */
	struct entries queue; /* in order of arrival */
	struct entries kept;  /* coins of buttons that the disk has refused */
	size_t entry_count;
	struct buffer reply;
	struct parsed_line scratch;
	int64_t retry_ns; /* of the first kept coin */
	bool stopping;

	/* What the scene has, and the disk does not. */
	struct debt {
		bool everything;
		struct buffer takings;
	} owed, paying;
	int64_t checkpoint_ns; /* when that, and running time, are next written; or NEVER */
	bool checkpointing;
};

void ledger_init(struct ledger *ledger, struct services *services);

/*
 * Takes over the batch's content. The answer goes to the connection, or if NULL to the log. Returns
 * false, with the batch as it was and no answer, if it gave way to others and may be tried again.
 */
bool ledger_apply(struct ledger *ledger, struct batch *batch, struct connection *connection);

/* Whether a request waits for the disk that is not this connection's. */
bool ledger_has_others(const struct ledger *ledger, const struct connection *connection);

/* Starts what writing is due, and returns the scene time at which more will be. */
int64_t ledger_tend(struct ledger *ledger);

/* Runs the loop until all is on disk. */
void ledger_finish(struct ledger *ledger, uv_loop_t *loop);
