/*
 * While a request waits for the disk, its timers are pinned to the instant at which it was asked
 * for: their events wait, though not for ever. So a coin that arrives before zero prevents the
 * expiry on a slow disk. A name that is pinned already keeps its instant.
 * Not inside a transaction.
 */
#pragma once

#include "daemon/scene/timer/timers.h"

void timers_pin(struct scene *scene, const char *name, int64_t asked_ns);
void timers_pin_persistent(struct scene *scene, const char *pattern, int64_t asked_ns);
void timers_unpin_all(struct scene *scene);
bool timers_are_pinned(const struct scene *scene, const char *pattern);

/* The requests that follow count from this instant, for pinned timers. NEVER stands for now. */
void timers_count_from(struct scene *scene, int64_t asked_ns);
