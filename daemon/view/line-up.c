#include "daemon/view/line-up.h"

#include <math.h>
#include <string.h>

#include "daemon/view/rows.h"

#define SHRINK_STEP 0.85F
#define SHRINK_TRIES 40

/* Chooses the gap, and the shortest rows that fit. False if none do. */
static bool arrange(struct rows *rows, struct spot room, bool column)
{
	float smallest = INFINITY;

	for (size_t i = 0; i < rows->count; i++)
		smallest = lesser(smallest, placed_unit(rows->items[i]));
	rows->gap = ceilf(smallest / 8);
	for (rows->per_row = column ? 1 : rows->count;; rows->per_row += 1 + rows->per_row / 4) {
		struct spot size = rows_size(rows);

		if (size.y <= room.y && size.x <= room.x)
			return true;
		if (rows->per_row >= rows->count)
			return false;
	}
}

/* One step, and more while they cover more than the room. Returns the count of steps so far. */
static int shrink(const struct rows *rows, struct spot room, int steps,
		  const struct measurer *measurer)
{
	for (double covered = INFINITY; covered > room.x * room.y && steps < SHRINK_TRIES;
	     steps++) {
		covered = 0;
		for (size_t i = 0; i < rows->count; i++) {
			struct spot *size = &rows->items[i]->size;

			size->x = greater(floorf(size->x * SHRINK_STEP), 1);
			size->y = greater(floorf(size->y * SHRINK_STEP), 1);
			covered += size->x * size->y;
		}
	}
	for (size_t i = 0; i < rows->count; i++)
		measurer->measure_caption(measurer->data, rows->items[i]);
	return steps;
}

/* Returns what is left of the area: beside them, or if they are in its middle, above or below. */
static struct box line_up_group(struct placed **items, size_t count, struct box area,
				struct spot pivot, const struct measurer *measurer)
{
	struct spot room = box_size(area);
	struct rows rows = {items, count, .width = room.x};
	bool late = false;

	/* One alone keeps the size that it asked for. */
	for (int steps = 0; !arrange(&rows, room, pivot.y == 0.5F && pivot.x != 0.5F) &&
			    count > 1 && steps < SHRINK_TRIES;)
		steps = shrink(&rows, room, steps, measurer);
	for (size_t i = 0; i < count; i++)
		late |= items[i]->late;
	for (size_t i = 0; i < count; i++)
		items[i]->late = late;

	struct box covered = rows_place(&rows, area, pivot);
	if (pivot.x == 0)
		area.left = lesser(covered.right + rows.gap, area.right);
	else if (pivot.x == 1)
		area.right = greater(covered.left - rows.gap, area.left);
	else if (pivot.y == 1)
		area.bottom = greater(covered.top - rows.gap, area.top);
	else
		area.top = lesser(covered.bottom + rows.gap, area.bottom);
	return area;
}

static int by_anchor(const struct placed *a, const struct placed *b)
{
	if (a->anchor != b->anchor)
		return (int)a->anchor - (int)b->anchor;
	return strcmp(a->placement->space, b->placement->space);
}

static int by_group(const struct placed *a, const struct placed *b)
{
	int order = by_anchor(a, b);

	order = order ? order : b->protected - a->protected;
	order = order ? order : strcmp(a->object->name, b->object->name);
	return order ? order : (int)a->kind - (int)b->kind;
}

void line_up(struct placed_list *list, const struct measurer *measurer)
{
	struct placed **all = list->items;
	struct box area = {0};

	placed_list_sort(list, by_group);
	for (size_t first = 0, end = 0; first < list->count; first = end) {
		struct spot pivot = place_pivot(all[first]);

		while (end < list->count && by_anchor(all[first], all[end]) == 0 &&
		       all[first]->protected == all[end]->protected)
			end++;
		if (first == 0 || by_anchor(all[first - 1], all[first]) != 0)
			area = all[first]->area;
		else if (all[first]->anchor == ANCHOR_CENTER)
			pivot.y = 0;
		area = line_up_group(all + first, end - first, area, pivot, measurer);
	}
}
