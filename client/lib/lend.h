/*
 * The two halves of ooze_lend_display(), for `oozectl run`. It makes the lease in between from a
 * borrowed descriptor, which it must not hold while it waits for the daemon.
 */
#pragma once

#include "client/ooze.h"
#include "protocol/lease.h"
#include "protocol/limit.h"

/* The main screen comes first. Here and below, its name is empty. */
struct screen_names {
	char items[LIMIT_SCREENS][LIMIT_NAME_BYTES + 1];
	size_t count;
};

struct screen_names lend_list_screens(struct ooze *ooze);

/* Asks which objects the daemon wants. Returns 1 if it has a lease already, 0, or an error. */
int lend_ask(struct ooze *ooze, const char *screen, struct lease_request *wanted);

/* Sends the lease, and closes it. */
int lend_give(struct ooze *ooze, const char *screen, int lease);
