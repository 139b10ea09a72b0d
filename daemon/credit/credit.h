/*
 * Durable batches, in order of arrival: decide, write, apply, answer.
 *
 * They run in a transaction that is rolled back; that decides their replies, and their changes to
 * timers. The rows of those changes are written, and only then are the same changes applied and the
 * replies sent. So nothing is seen or acknowledged before it is safe, and a failed write changes
 * nothing. Those that arrive during one write share the next. All the while their timers are pinned
 * (scene/timer/pins.h).
 *
 * Their `once` IDs are taken to be new. If the store knows one, it writes nothing, and they are
 * decided again.
 *
 * What nobody waits to hear of, such as running time, joins the next write or gets one of its own.
 */
#pragma once

#include "daemon/core/services.h"

/* Borrows the services, which must have their scene, frame loop and store. */
struct credit *credit_create(struct services *services, uv_loop_t *loop);

/* Runs the loop until what was asked for, and the timers as they stand, are on disk. */
void credit_destroy(struct credit *credit);

/* Returns true if the batch is durable. It is then taken over, and answered later. */
bool credit_take_if_durable(struct credit *credit, struct batch *batch);

/* Copies rows that nobody waits for. They are written soon, and tried again after a failure. */
void credit_write_soon(struct credit *credit, const struct buffer *rows);

/* A `storage restore`. It comes after the batches that are being written, and before the rest. */
struct restoration {
	int fd;
	const char *source;
	void (*done)(void *data);
	void *data;
	bool is_done;
	struct problem problem;
};

/* It must last until it is done. Fails while there is another. */
int credit_restore(struct credit *credit, struct restoration *restoration, struct problem *problem);

/* Starts what writing is due, and returns the scene time at which more will be. */
int64_t credit_tend(struct credit *credit);
