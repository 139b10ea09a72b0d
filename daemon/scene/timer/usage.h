/*
 * What becomes a row of the usage: a game, from a timer's first run until its last one ends; or a
 * visit, from the first input to the last before a timer with `log` runs out. A timer has one at a
 * time. It is part of the timer, so a rollback takes it back, and it has ended only at the commit.
 */
#pragma once

#include "daemon/scene/timer/timers.h"

/* What `timers->ended_usage` holds, one after another. */
struct ended_usage {
	char timer[LIMIT_NAME_BYTES + 1];
	struct usage usage;
};

static inline int64_t usage_length_ns(const struct usage *usage, int64_t now_ns)
{
	return usage->length_ns + (usage->is_counting ? now_ns - usage->since_ns : 0);
}

/* The rest is for this folder, on a timer that is open. Another `tag` begins another game. */
void usage_note_run(struct timers *timers, struct timer *timer, const char *tag);
void usage_note_input(struct timers *timers, struct timer *timer);
void usage_follow(struct timers *timers, struct timer *timer);
void usage_end(struct timers *timers, struct timer *timer);
