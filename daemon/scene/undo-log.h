/* The undo log that makes a request, or a batch of them, all or nothing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Exactly one of the two is called. Either may be NULL. Neither may record anything. */
struct undo_action {
	void (*undo)(void *target, void *saved); /* on rollback, newest first */
	void (*keep)(void *target, void *saved); /* on commit, oldest first */
};

struct undo_entry {
	const struct undo_action *action;
	void *target;
	void *saved;
};

/* What has led to a change, and so to its events. All zeroes is time, a device or the daemon. */
struct cause {
	const char *source; /* as in the takings */
	unsigned depth;     /* how many rules have caused one another on the way */
	bool is_tainted;    /* a client of the draw socket had a part in it, however remote */
};

/* All zeroes is empty. */
struct undo_log {
	struct cause cause;
	struct undo_entry *entries;
	size_t count;
	size_t capacity;
	size_t floor;           /* the highest count that may yet be undone to */
	bool by_draw_client;    /* a client of the draw socket is making the changes */
	bool spares_configured; /* and they pass the configuration's objects by */
	bool open;              /* inside a transaction */
};

void undo_log_finish(struct undo_log *undo_log);

/* Notes a change that has just been made. Outside a transaction, `keep` is called at once. */
void undo_log_record(struct undo_log *undo_log, const struct undo_action *action, void *target,
		     void *saved);

/* Call before changing plain memory: a rollback puts these bytes back. */
void undo_log_save(struct undo_log *undo_log, void *memory, size_t size);

/* Undoes all that was recorded since `count` had this value. */
void undo_log_undo_to(struct undo_log *undo_log, size_t count);

void undo_log_commit(struct undo_log *undo_log);
