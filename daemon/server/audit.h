/* The operator's log of money: one line for each coin, wipe and refusal, which begins with who. */
#pragma once

#include "daemon/scene/timer/journal.h"
#include "daemon/server/batch.h"

/* Of a change that has just been made. */
void audit_takings(const struct journal *journal, const char *source);

/* Logs an error that concerns money or permission, and any that is not `heard` by a client. */
void audit_reply(const struct batch *batch, struct parsed_line *scratch, const struct buffer *reply,
		 bool heard);

/* Of a button's coin that the disk has refused, and of one that it never took. */
void audit_kept(const struct batch *batch, struct parsed_line *scratch,
		const struct problem *failure);
void audit_lost(const struct batch *batch, struct parsed_line *scratch);
