/* One durable batch: how it is known for one, and what each step of credit.h does to it. */
#pragma once

#include "daemon/core/services.h"

/*
 * The one definition of a coin, and of its kin. A batch is durable if one of its commands names a
 * timer that is persistent or that waits for the disk, makes a timer persistent, has a `value`, or
 * replaces the image or the space of a persistent timer.
 */
bool batch_is_durable(const struct scene *scene, const struct batch *batch);

/* Pins the timers that it names, and those that it has decided to change. */
void batch_pin(struct scene *scene, const struct batch *batch);

/* Appends the keys of the `once` IDs that the store must be asked about. */
void batch_list_once_ids(const struct scene *scene, const struct batch *batch, struct buffer *rows);

/*
 * Runs it inside the caller's transaction, and appends the rows that store what it did. Its
 * commands keep their changes. If it fails, the scene is as it was.
 */
void batch_decide(struct services *services, struct batch *batch, struct buffer *rows);

/*
 * Applies the changes that were decided, in a transaction of its own, and logs their takings.
 * Returns whether they change which timers, icons or spaces are stored.
 */
bool batch_apply(struct services *services, const struct batch *batch);

/* Makes it as it was before batch_decide(). */
void batch_undecide(struct batch *batch);

/* Whether it has this request; and whether it has no other that can be durable. */
bool batch_has(const struct batch *batch, enum request_id id);
bool batch_has_only(const struct batch *batch, enum request_id id);

/* Writes a line for each of the journal's rows in the takings. */
void log_takings(const struct journal *journal, const char *source);
