/* One line of a wall file, cut into cells. */
#pragma once

#include "common/buffer.h"

#define WALL_ROW_CELLS_MAX 32

/* All zeroes is empty. One can be used for line after line. */
struct wall_row {
	struct buffer text;
	char *cells[WALL_ROW_CELLS_MAX]; /* trimmed and unquoted; empty ones at the end are left out
					  */
	size_t count;                    /* may pass the number that are kept */
};

/* With `by_tabs`, each tab ends a cell and nothing else does. Returns false if memory ran out. */
bool wall_row_split(struct wall_row *row, const char *line, size_t length, bool by_tabs);
