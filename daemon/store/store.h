/*
 * Keeps the scene's persistent timers, and the takings, in a directory. This is the loop's side:
 * whatever can block happens on other threads, one write and one question at a time.
 *
 *     records   the scene as rows, and back     files      the directory in use
 *     takings   lists and totals                recovery   what a start finds, and its repair
 *     format-1  the old text file as rows       database   transactions, and the mirror
 *                                               schema     the tables, and their checksums
 */
#pragma once

#include <uv.h>

#include "daemon/scene/scene.h"
#include "daemon/store/takings.h"

/* Brings back what the directory holds. What goes wrong is logged, and shows in the status. */
struct store *store_create(uv_loop_t *loop, const char *path, struct scene *scene);

/* Only when it is idle. */
void store_destroy(struct store *store);

bool store_is_writing(const struct store *store);
bool store_is_idle(const struct store *store);

struct store_write {
	struct buffer rows;
	bool whole;       /* they begin with records_of_everything() */
	bool mirror_soon; /* they have waited already, as running time has */

	/* `failure` is NULL, or says why the disk does not have them. */
	void (*done)(void *data, const struct problem *failure);
	void *data;
};

/* Takes over the rows, as one transaction. Not while it is writing. */
void store_write(struct store *store, struct store_write write);

/* Whether the directory has lost changes, and takes only a write that is `whole`. */
bool store_is_stale(const struct store *store);

/* The id of the last row of the takings that has been written. */
int64_t store_last_taking(const struct store *store);

/* Starts what work of its own is due, and returns the scene time at which more will be. */
int64_t store_tend(struct store *store);

/* Makes store_tend() look the files over, as it should before the daemon stops. */
void store_check_soon(struct store *store);

/* `ok`, `recovered`, `damaged`, or `failing` while the disk cannot be used. */
const char *store_status(const struct store *store);

/* A question about the takings or, without a pattern, an acknowledgement of the status. */
struct store_request {
	struct takings_query query;
	void (*done)(void *data); /* called from the loop */
	void *data;
	bool answered;
	struct problem problem; /* of the answer */

	struct store_request *next;
	bool abandoned;
};

/* The request must be on the heap, and is the caller's to read only once it is answered. */
void store_ask(struct store *store, struct store_request *request);

/* Frees it, now or as soon as no thread has it. */
void store_request_destroy(struct store_request *request);
