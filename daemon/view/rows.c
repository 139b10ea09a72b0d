#include "daemon/view/rows.h"

#include <math.h>

struct row {
	size_t end;
	float width;
	float height; /* of the objects themselves */
	float caption;
};

static struct row measure_row(const struct rows *rows, size_t first)
{
	struct row row = {first, .width = -rows->gap};
	float lowest = 0;

	for (size_t count = 0; row.end < rows->count; row.end++) {
		const struct placed *placed = rows->items[row.end];
		float width = placed_cell_width(placed);

		if (width == 0)
			continue;
		if (count == rows->per_row ||
		    (count > 0 && row.width + rows->gap + width > rows->width))
			break;
		count++;
		row.width += rows->gap + width;
		row.height = greater(row.height, placed->size.y);
		lowest = greater(lowest, placed->size.y / 2 + placed->caption_size.y);
	}
	row.caption = lowest - row.height / 2;
	return row;
}

/* The height of all the rows, and the caption of the last. */
static struct row measure_block(const struct rows *rows)
{
	struct row block = {0};

	while (block.end < rows->count) {
		struct row row = measure_row(rows, block.end);

		block.height += (block.end ? rows->gap : 0) + row.height + row.caption;
		block.end = row.end;
		block.width = greater(block.width, row.width);
		block.caption = row.caption;
	}
	return block;
}

struct spot rows_size(const struct rows *rows)
{
	struct row block = measure_block(rows);

	return (struct spot){block.width, block.height};
}

static void place_row(const struct rows *rows, size_t first, struct row row, struct spot corner)
{
	for (size_t i = first; i < row.end; i++) {
		struct placed *placed = rows->items[i];
		float width = placed_cell_width(placed);
		float left = corner.x + greater(width - placed->size.x, 0) / 2;
		float top = corner.y + (row.height - placed->size.y) / 2;

		placed->center = (struct spot){roundf(left) + placed->size.x / 2,
					       roundf(top) + placed->size.y / 2};
		corner.x += width > 0 ? width + rows->gap : 0;
	}
}

struct box rows_place(const struct rows *rows, struct box area, struct spot pivot)
{
	struct row block = measure_block(rows);
	struct spot room = box_size(area);
	float spare = room.y - block.height;
	float left = area.left + (room.x - block.width) * pivot.x;
	float top = area.top + spare * pivot.y;

	/* In the middle, it is the objects that are centred, and not their captions. */
	if (pivot.y == 0.5F && spare > 0)
		top += lesser(block.caption, spare) / 2;

	struct box covered = {left, top, left + block.width, top + block.height};
	for (size_t first = 0; first < rows->count;) {
		struct row row = measure_row(rows, first);

		place_row(rows, first, row,
			  (struct spot){area.left + (room.x - row.width) * pivot.x, top});
		top += row.height + row.caption + rows->gap;
		first = row.end;
	}
	return covered;
}
