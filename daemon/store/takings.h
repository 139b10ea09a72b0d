/* Questions about the takings. They block, on a connection of their own that holds up no coin. */
#pragma once

#include "daemon/store/date.h"
#include "daemon/store/schema.h"
#include "protocol/limit.h"

/* The most rows in one reply. */
#define TAKINGS_REPLY_ROWS 50000

enum takings_answer {
	TAKINGS_LIST,
	TAKINGS_TOTAL,
	TAKINGS_TOTAL_BY_DAY,
	TAKINGS_TOTAL_BY_SOURCE,
};

struct takings_query {
	enum takings_answer answer;
	char *pattern;              /* of the timers' names */
	char since[DATE_TEXT_SIZE]; /* as date_parse() gives them, or empty */
	char until[DATE_TEXT_SIZE];
	int64_t after; /* of a list: only higher ids */
	int limit;     /* of a list: 0 refuses one that is too long */

	/* The reply: whole lines, and the fields of its closing `ok`. */
	struct buffer items;
	struct buffer fields;
};

/* `db` is NULL if nothing was ever stored. A damaged row is -EBADMSG, never a wrong answer. */
int takings_answer(sqlite3 *db, struct takings_query *query, struct problem *problem);
