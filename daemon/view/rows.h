/* Objects side by side in rows, like words in a paragraph. Panels and line-ups are made of these.
 */
#pragma once

#include "daemon/view/place.h"

struct rows {
	struct placed **items;
	size_t count;
	size_t per_row; /* at most; 1 makes a column */
	float width;    /* at which a row wraps */
	float gap;
};

/* With the objects' captions. */
struct spot rows_size(const struct rows *rows);

/* Sets their centres. `pivot` runs from 0 to 1 across and down the area. Returns what they cover.
 */
struct box rows_place(const struct rows *rows, struct box area, struct spot pivot);
