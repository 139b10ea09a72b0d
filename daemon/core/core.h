/*
 * The way of every change, whoever asks for it: core_submit() hands a durable batch to
 * daemon/credit/, and core_make() makes any other in a transaction, in its caller's turn.
 *
 *     command   parsed requests, and batches     client   a connection's request in progress
 *     call      what a handler works with        queue    whose turn it is
 *     rights    what a draw client may do        events   listeners and watchers
 */
#pragma once

#include "daemon/core/services.h"

/* Sets the core's own part of the services, which must have their scene. */
void core_init(struct services *services, uv_loop_t *loop);

/* Makes what is posted, and gives no more turns. */
void core_stop(struct services *services);
void core_finish(struct services *services);

/*
 * Takes over a batch of the daemon's own, such as a button's, and makes it soon. This may be called
 * from anywhere, also by a listener. A failure is logged.
 */
void core_post(struct services *services, struct batch *batch);

/* Returns true if the batch is durable, and so is taken over. Not inside a transaction. */
bool core_submit(struct services *services, struct batch *batch);

/* Makes, answers and destroys a batch that is not. */
void core_make(struct services *services, struct batch *batch);

/*
 * Runs it inside the caller's transaction, which must be rolled back after a failure. It is refused
 * once it has used its time. Each command is left with the timers' journal of what it did.
 */
int core_run(struct services *services, struct batch *batch);

/* Runs one command's handler in the same way, and drops the reply. */
int core_run_command(struct services *services, const struct batch *batch,
		     const struct command *command);
