/*
 * While a request waits for the disk, its timers are pinned to the instant at which it was asked
 * for: their events wait, though not for ever. So a coin that arrives before zero prevents the
 * expiry on a slow disk. A name that is pinned already keeps its instant.
 * Not inside a transaction.
 */
#pragma once

#include "daemon/scene/timer/timers.h"

/* Pins a name, whether or not a timer has it; or the persistent timers that match a pattern. */
void timers_pin(struct scene *scene, const char *pattern, int64_t asked_ns);

/* Notes that the timer of a pinned name is being written, so its owner's end must leave it. */
void timers_note_being_stored(struct scene *scene, const char *name);

void timers_unpin_all(struct scene *scene);
bool timers_are_pinned(const struct scene *scene, const char *pattern);

/* Visits a `struct object` with the name of each that matches. */
void timers_each_pin(const struct scene *scene, const char *pattern,
		     int (*visit)(void *pin, void *data), void *data);
