/*
 * Lists and totals of the books, which are the takings and the usage. They block, on a connection
 * of their own that holds up no coin.
 */
#pragma once

#include "daemon/store/date.h"
#include "daemon/store/schema.h"

/* The most rows in one reply. */
#define BOOKS_REPLY_ROWS 50000

enum grouping {
	GROUP_HOUR,
	GROUP_WEEKDAY,
	GROUP_WEEK_HOUR,
	GROUP_DAY,
	GROUP_MONTH,
	GROUP_LENGTH,
	GROUP_TIMER,
	GROUP_SOURCE,
	GROUP_TAG,
	GROUP_COUNT
};

/* The words for `by`, which are also the keys of the reply's items. */
extern const char *const grouping_names[GROUP_COUNT];

struct books_query {
	enum table table; /* TABLE_TAKINGS or TABLE_USAGE */
	bool is_total;
	char *pattern;    /* of the timers' names */
	const char *kind; /* of the rows, or NULL for all */
	struct date_bound since;
	struct date_bound until;
	bool since_collection; /* the last one below `before` */
	int64_t after;         /* only ids between these; a `before` of 0 is no limit */
	int64_t before;
	int limit; /* of a list: 0 refuses one that is too long */

	unsigned groupings; /* of a total: a bit for each that gets its lines */
	int day_starts_s;
	int value_places; /* the fewest that a sum is written with */

	/* The reply: whole lines, and the fields of its closing `ok`. */
	struct buffer items;
	struct buffer fields;
};

/* `db` is NULL if nothing was ever stored. A damaged row is -EBADMSG, never a wrong answer. */
int books_answer(sqlite3 *db, struct books_query *query, struct problem *problem);
