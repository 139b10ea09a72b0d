/*
 * A change to one timer, as a request has decided it: the pattern is resolved, the style expanded
 * and the amount clamped, and nothing is left to refuse. So a list of changes can be written to the
 * disk first, and applied afterwards with no second look at the request.
 */
#pragma once

#include <sys/queue.h>

#include "daemon/scene/scene.h"
#include "daemon/scene/timer/once.h"
#include "daemon/scene/timer/timer.h"

enum timer_change_kind {
	TIMER_CHANGE_START,
	TIMER_CHANGE_USE,
	TIMER_CHANGE_SET,
	TIMER_CHANGE_PAUSE,
	TIMER_CHANGE_ADD,
	TIMER_CHANGE_CANCEL,
};

struct timer_change {
	enum timer_change_kind kind;
	const char *name;

	/* A start or a set gives the timer all of these anew. */
	const struct timer_options *options;
	uint64_t owner;

	int64_t duration_ns; /* of a start */
	struct until until;
	bool recharging; /* it spends a charge, and the timer goes on from where it is */
	bool only_looks; /* of a set, which then makes no row in the takings */
	bool sets_paused;
	bool paused;
	bool sets_progress;
	double progress;

	int64_t added_ns; /* of an add */
	struct once once; /* its ID may be NULL */
	bool is_paid;     /* its row in the takings has the value */
};

/* A change that has been applied, and what it did to the timer's stored state. */
struct journal_entry {
	struct timer_change change;
	int64_t before_ns; /* these two are -1 if the timer was, or is, not persistent */
	int64_t after_ns;
	bool is_stored;          /* the timer's row must be written or deleted */
	bool changes_references; /* to its icon, its space or its box */
	STAILQ_ENTRY(journal_entry) link;
};

STAILQ_HEAD(journal, journal_entry);

/* Appends a copy that stands on its own. */
void journal_add(struct journal *journal, const struct journal_entry *original);
void journal_clear(struct journal *journal);

/* The `kind` of its row in the takings, or NULL if it makes none. */
const char *journal_entry_taking(const struct journal_entry *entry);

/* By how much the stored time changed. */
int64_t journal_entry_change_ns(const struct journal_entry *entry);
