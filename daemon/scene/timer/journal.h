/*
 * What a transaction has done to persistent timers: which it has touched, and its takings. A
 * rollback empties it. After a commit it stays, until whoever stores the change calls
 * journal_clear().
 */
#pragma once

#include "common/buffer.h"
#include "daemon/scene/timer/timer.h"

/* A timer that was touched, as it was before. */
struct journal_entry {
	struct object object;
	uint64_t stored_serial; /* 0 unless it was persistent */
	int64_t once_count;
	char icon[LIMIT_NAME_BYTES + 1];
	char space[LIMIT_NAME_BYTES + 1];
	bool only_paused;
};

enum taking_kind {
	TAKING_ADD,
	TAKING_START,
	TAKING_CANCEL,
	TAKING_SET,
};

struct taking {
	enum taking_kind kind;
	int64_t change_ns; /* of the time that is stored */
	int64_t remaining_ns;
	const char *timer;
	const char *value; /* these two may be empty, or NULL when noted */
	const char *once;
};

struct journal {
	struct object_table touched; /* of struct journal_entry */
	struct buffer takings;
	int64_t wiped_ns; /* what takings other than adds have taken away, since it was set to 0 */
};

void journal_init(struct journal *journal, struct undo_log *undo_log);
void journal_finish(struct journal *journal);
void journal_clear(struct journal *journal);

/* Call before the timer is changed. */
void journal_touch(struct journal *journal, const struct timer *timer, bool pauses);

void journal_note(struct journal *journal, const struct taking *taking);

/* Unpacks the taking at `*offset`, which starts at 0. */
bool journal_next(const struct journal *journal, size_t *offset, struct taking *taking);

const char *taking_kind_name(enum taking_kind kind);
