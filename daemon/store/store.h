/*
 * Keeps the scene's persistent timers, and the books, in a directory. This is the loop's side:
 * whatever can block happens on other threads, one write and one question at a time.
 *
 *     records   the scene as rows, and back     state-files   the directory in use
 *     books     lists and totals                recovery      what a start finds, and its repair
 *     backup    making one, and merging one     database      transactions, and the mirror
 *     reserve   spent time, on a full disk      schema        the tables, and their checksums
 */
#pragma once

#include <uv.h>

#include "daemon/scene/scene.h"
#include "daemon/store/books.h"

/*
 * Brings back what the directory holds. What goes wrong is logged, and shows in the status. Unless
 * it `may_be_volatile`, a directory in RAM is neither read nor written.
 */
struct store *store_create(uv_loop_t *loop, const char *path, struct scene *scene,
			   bool may_be_volatile);

/* Only when it is idle. */
void store_destroy(struct store *store);

bool store_is_writing(const struct store *store);
bool store_is_idle(const struct store *store);

/* While it is writing: blocks for so long at most, and returns whether that has ended. */
bool store_wait(struct store *store, int timeout_ms);

/* Called from the loop. `failure` is NULL, or says why nothing was done. `rows` are only lent. */
typedef void (*store_callback)(void *data, const struct problem *failure,
			       const struct buffer *rows);

struct store_write {
	struct buffer rows;
	bool mirror_soon; /* they have waited already, as running time has */

	/*
	 * Rows of TABLE_ONCE that have only their keys. If any of them is stored already, nothing
	 * is written, and `done` gets those stored rows.
	 */
	struct buffer new_ids;

	/*
	 * With a source, the backup in this file is merged after the rows, in the same transaction.
	 * `done` then gets the rows that the scene must load, or -EINVAL for a bad backup. The
	 * caller keeps the descriptor and the source until then.
	 */
	int restore_fd;
	const char *restore_source;
	time_t restore_time;

	store_callback done;
	void *data;
};

/* Takes over the buffers, as one transaction. Not while it is writing. */
void store_write(struct store *store, struct store_write write);

/* Starts what work of its own is due, and returns the scene time at which more will be. */
int64_t store_tend(struct store *store);

/* Makes store_tend() look the files over, as it should before the daemon stops. */
void store_check_soon(struct store *store);

/*
 * Why a coin could not be stored now, or NULL. The store finds this out at the start, and while it
 * fails it tries the disk again by itself.
 */
const struct problem *store_failure(const struct store *store);

/*
 * Whether time that is spent now would stay spent after a restart. That is so on a full disk too:
 * after each write that fails, the store puts the timers' remaining time in its reserve.
 */
bool store_keeps_spent_time(const struct store *store);

/* Whether the directory is in RAM, and may not be. It is then a failure until a restart. */
bool store_is_volatile(const struct store *store);

/* `ok`, `recovered`, `restored`, `damaged`, `failing` or `volatile`. */
const char *store_status(const struct store *store);

enum store_task {
	STORE_QUERY,
	STORE_COLLECT, /* writes a collection, and then answers the query up to that */
	STORE_BACKUP,
	STORE_ACKNOWLEDGE,
};

struct store_request {
	enum store_task task;
	struct books_query query;
	struct buffer rows;       /* of a collection */
	int fd;                   /* of a backup: it is closed with the request */
	void (*done)(void *data); /* called from the loop */
	void *data;
	bool answered;
	struct problem problem; /* of the answer */

	struct store_request *next;
	bool has_waited; /* the store's owner has had a turn to write what came before it */
	bool abandoned;
};

/* The request must be on the heap, and is the caller's to read only once it is answered. */
void store_ask(struct store *store, struct store_request *request);

/* Frees it, now or as soon as no thread has it. */
void store_request_destroy(struct store_request *request);
