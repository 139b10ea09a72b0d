/*
 * Rows of the database on their way to or from it, packed one after another in a buffer. A change
 * is such a buffer: it can be handed to another thread, joined to others, and compared.
 */
#pragma once

#include <stdint.h>

#include "common/buffer.h"

/* In the order of loading: a table comes after those that it names. */
enum table {
	TABLE_SPACES,
	TABLE_IMAGES,
	TABLE_TIMERS,
	TABLE_PERIODS,
	TABLE_ONCE, /* from here on, rows are not loaded */
	TABLE_OPEN_USAGE,
	TABLE_USAGE,
	TABLE_TAKINGS,
	TABLE_COUNT
};

/* Their columns, which docs/money.md describes. */
enum {
	SPACES_NAME,
	SPACES_WIDTH,
	SPACES_HEIGHT,
	SPACES_FIT
};
enum {
	IMAGES_NAME,
	IMAGES_WIDTH,
	IMAGES_HEIGHT,
	IMAGES_RGBA
};
enum {
	TIMERS_NAME,
	TIMERS_REMAINING_NS,
	TIMERS_DURATION_NS,
	TIMERS_STATE,
	TIMERS_OPTIONS,
	TIMERS_ICON,
	TIMERS_SPACE
};
enum {
	PERIODS_RULE,
	PERIODS_PERIOD,
	PERIODS_STATE
};
enum {
	ONCE_TIMER,
	ONCE_ID,
	ONCE_NANOSECONDS, /* as asked for; NULL if it was migrated, and is always a repeat */
	ONCE_VALUE
};
enum {
	OPEN_USAGE_TIMER,
	OPEN_USAGE_TIME,
	OPEN_USAGE_KIND,
	OPEN_USAGE_NANOSECONDS,
	OPEN_USAGE_TAG
};
enum {
	USAGE_ID, /* all but the tag stand where the takings have them */
	USAGE_TIME,
	USAGE_TIMER,
	USAGE_KIND,
	USAGE_NANOSECONDS,
	USAGE_TAG
};
enum {
	TAKINGS_ID,
	TAKINGS_TIME,
	TAKINGS_TIMER,
	TAKINGS_KIND,
	TAKINGS_NANOSECONDS,
	TAKINGS_VALUE,
	TAKINGS_SOURCE,
	TAKINGS_ONCE,
	COLUMNS_MAX
};

enum cell_type {
	CELL_NULL,
	CELL_INTEGER,
	CELL_TEXT,
	CELL_BLOB
};

struct cell {
	enum cell_type type;
	int64_t integer;
	const char *bytes; /* once unpacked, never NULL, and followed by a NUL */
	size_t size;
};

enum row_action {
	ROW_PUT,    /* in place of the row with the same key */
	ROW_DELETE, /* the rows whose first column is the first cell */
	ROW_CLEAR,  /* the whole table */
	ROW_SWEEP,  /* the images or spaces that no timer names */
	ROW_ACTION_COUNT
};

struct row {
	enum row_action action;
	enum table table;
	struct cell cells[COLUMNS_MAX];
};

static inline struct cell cell_integer(int64_t integer)
{
	return (struct cell){.type = CELL_INTEGER, .integer = integer};
}

/* Empty text is stored as NULL, which reads as empty text. */
static inline struct cell cell_text(const char *text)
{
	return (struct cell){*text ? CELL_TEXT : CELL_NULL, .bytes = text, .size = strlen(text)};
}

static inline struct cell cell_blob(const void *bytes, size_t size)
{
	return (struct cell){CELL_BLOB, .bytes = bytes, .size = size};
}

void rows_append(struct buffer *rows, const struct row *row);

#define ROWS_APPEND(rows, action, table, ...)                                                      \
	rows_append(rows, &(struct row){action, table, {__VA_ARGS__}})

/* Unpacks the row at `*offset`, which starts at 0. Its cells point into the buffer. */
bool rows_next(const struct buffer *rows, size_t *offset, struct row *row);
