/*
 * Copies the rows of the takings, or of the usage, to the broker.
 *
 * An acknowledgement is not enough to forget a row by: a broker that is killed comes back as it
 * last saved itself. So the position, which names the last row that was acknowledged, is retained
 * on the broker, at sent/BOOK. It goes back in time with the broker's queues, and the bridge goes
 * on from there. For a broker that has none, the state directory has the last that was read from
 * it.
 */
#pragma once

#include "client/mqtt/broker.h"
#include "client/ooze.h"
#include "protocol/request.h"

/* Set the first two, and zero the rest. */
struct book {
	const char *name; /* of its topic and its file */
	enum request_id list;
	char position[96]; /* the row's id and time, or empty */
	long long last_id;
	bool is_checked; /* the daemon has that row, so these are the same books */
};

/* Once `position` has what the broker retained, if anything. */
void book_resume(struct book *book, const char *state_dir);

/* Sends the next few rows, waits for the broker to take them, and returns if there are more. */
bool book_send(struct book *book, struct ooze *daemon, struct broker *broker);
