/*
 * Timers and gauges at one anchor stand in rows, in order of name, like words in a paragraph. At
 * `left` and `right` a row holds as few as will do, which makes a column.
 */
#include "daemon/render/looks/line-up.h"

#include <math.h>

#include "daemon/render/looks/timer-caption.h"

#define SHRINK_STEP 0.85F
#define SHRINK_TRIES 40

struct group {
	struct placed *timers;
	size_t count;
	size_t per_row;
	struct spot room;
	float gap;
};

struct row {
	size_t end;
	float width;
	float height; /* of the timers themselves */
	float caption;
};

static float cell_width(const struct placed *placed)
{
	return greater(placed->size.x, placed->caption_size.x);
}

static struct row measure_row(const struct group *group, size_t first)
{
	struct row row = {first, .width = -group->gap};
	float lowest = 0;

	for (; row.end < group->count && row.end - first < group->per_row; row.end++) {
		const struct placed *placed = &group->timers[row.end];

		if (row.end > first && row.width + group->gap + cell_width(placed) > group->room.x)
			break;
		row.width += group->gap + cell_width(placed);
		row.height = greater(row.height, placed->size.y);
		lowest = greater(lowest, placed->size.y / 2 + placed->caption_size.y);
	}
	row.caption = lowest - row.height / 2;
	return row;
}

/* The height of all the rows, and the caption of the last. */
static struct row measure_block(const struct group *group)
{
	struct row block = {.height = -group->gap};

	while (block.end < group->count) {
		struct row row = measure_row(group, block.end);

		block.end = row.end;
		block.width = greater(block.width, row.width);
		block.height += group->gap + row.height + row.caption;
		block.caption = row.caption;
	}
	return block;
}

static bool arrange(struct group *group, bool column)
{
	float smallest = INFINITY;

	for (size_t i = 0; i < group->count; i++)
		smallest = lesser(smallest, placed_unit(&group->timers[i]));
	group->gap = ceilf(smallest / 8);
	for (group->per_row = column ? 1 : group->count;;
	     group->per_row += 1 + group->per_row / 4) {
		struct row block = measure_block(group);

		if (block.height <= group->room.y && block.width <= group->room.x)
			return true;
		if (group->per_row >= group->count)
			return false;
	}
}

static void shrink(struct sketch *sketch, const struct group *group)
{
	for (struct placed *placed = group->timers; placed < group->timers + group->count;
	     placed++) {
		placed->size.x = greater(floorf(placed->size.x * SHRINK_STEP), 1);
		placed->size.y = greater(floorf(placed->size.y * SHRINK_STEP), 1);
		caption_measure(sketch, placed);
	}
}

static void place_row(const struct group *group, size_t first, struct row row, struct spot corner)
{
	for (struct placed *placed = group->timers + first; placed < group->timers + row.end;
	     placed++) {
		float left = corner.x + (cell_width(placed) - placed->size.x) / 2;
		float top = corner.y + (row.height - placed->size.y) / 2;

		placed->center = (struct spot){roundf(left) + placed->size.x / 2,
					       roundf(top) + placed->size.y / 2};
		corner.x += cell_width(placed) + group->gap;
	}
}

void line_up(struct sketch *sketch, struct placed *timers, size_t count)
{
	struct box area = timers->area;
	int across = ((int)timers->anchor - 1) % 3;
	int down = ((int)timers->anchor - 1) / 3;
	struct group group = {timers, count,
			      .room = {area.right - area.left, area.bottom - area.top}};

	/* One timer alone keeps the size that it asked for. */
	for (int i = 0; !arrange(&group, down == 1 && across != 1) && count > 1 && i < SHRINK_TRIES;
	     i++)
		shrink(sketch, &group);

	struct row block = measure_block(&group);
	float spare = group.room.y - block.height;
	float top = area.top + spare * (float)down / 2;
	if (down == 1 && spare > 0)
		top += lesser(block.caption, spare) / 2;
	for (size_t first = 0; first < count;) {
		struct row row = measure_row(&group, first);
		float left = area.left + (group.room.x - row.width) * (float)across / 2;

		place_row(&group, first, row, (struct spot){left, top});
		top += row.height + row.caption + group.gap;
		first = row.end;
	}
}
