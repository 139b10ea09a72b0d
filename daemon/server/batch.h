/* Requests that change the scene, kept as text so that they can be run more than once. */
#pragma once

#include "daemon/server/call.h"

/* A line, and the request that points into it. All zeroes is empty. */
struct parsed_line {
	struct buffer line;
	struct words words;
	struct request request;
};

void parsed_line_finish(struct parsed_line *parsed);

/* Gives back what a long line took. */
void parsed_line_shrink(struct parsed_line *parsed);

/* Copies and splits a line, and finds which request it is. Only then can it be parsed. */
int parsed_line_split(struct parsed_line *parsed, const char *line, size_t length,
		      struct problem *problem);
int parsed_line_parse(struct parsed_line *parsed, struct problem *problem);

/* The requests between `begin` and `commit`, or one by itself. All zeroes is empty. */
struct batch {
	struct buffer steps;
	uint64_t client;
	struct caller caller;

	/* Its connection, if a long batch is to give way to the others. */
	const struct connection *asker;
	bool only_for_coins;
	bool may_retry; /* it is then tried again, and not refused */

	bool begun;           /* by `begin` */
	size_t line_number;   /* of the latest line since `begin` */
	size_t bytes;         /* as they came */
	struct problem fault; /* why the batch cannot be committed */
};

void batch_finish(struct batch *batch);

/* How many more bytes it would take with a line and payload of this size. */
size_t batch_growth(const struct batch *batch, size_t size);
void batch_add(struct batch *batch, const char *line, size_t length, const void *payload,
	       size_t payload_size);

/* Dooms a batch on account of its latest line, unless an earlier one has. */
void batch_spoil(struct batch *batch, const struct problem *problem);

/* Visits each line that is a known request, split but not yet parsed. */
void batch_each_line(const struct batch *batch, struct parsed_line *scratch,
		     void (*visit)(struct parsed_line *line, void *data), void *data);

/*
 * Runs it inside the caller's transaction, which must be rolled back after a failure. Replaces
 * `reply` with the whole answer either way. A transaction cannot be put aside, so a long batch
 * gives way by failing with BATCH_GAVE_WAY, whose answer is `limit`.
 */
#define BATCH_GAVE_WAY (-EAGAIN)
int batch_run(const struct batch *batch, struct services *services, struct parsed_line *scratch,
	      struct buffer *reply);
