/* Requests that change the scene, kept as text so that they can be run more than once. */
#pragma once

#include "daemon/server/call.h"

/* A line, and the request that points into it. All zeroes is empty. */
struct parsed {
	struct buffer line;
	struct words words;
	struct request request;
};

void parsed_finish(struct parsed *parsed);

/* Copies and splits a line, and finds which request it is. Only then can it be parsed. */
int parsed_split(struct parsed *parsed, const char *line, size_t length, struct problem *problem);
int parsed_parse(struct parsed *parsed, struct problem *problem);

/* One request, or a batch. All zeroes is empty. */
struct script {
	struct buffer steps;
	uint64_t client;
	bool batch;
	size_t line_number;   /* of the latest line since `begin` */
	size_t bytes;         /* as they came */
	struct problem fault; /* why the batch cannot be committed */
};

void script_finish(struct script *script);
void script_add(struct script *script, const char *line, size_t length, const void *payload,
		size_t payload_size);

/* Dooms a batch on account of its latest line, unless an earlier one has. */
void script_spoil(struct script *script, const struct problem *problem);

/*
 * Runs it inside the caller's transaction, which must be rolled back after a failure. Replaces
 * `reply` with the whole answer either way.
 */
int script_run(const struct script *script, struct server *server, struct buffer *reply);
