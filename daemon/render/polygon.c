/*
 * An edge changes the coverage of everything below it. Those changes are noted in cells, which
 * only the tiles that an edge crosses have, and summed down each column. A tile that no edge
 * crosses is all inside or all outside.
 */
#include "daemon/render/polygon.h"

#include <math.h>
#include <string.h>

struct polygon {
	uint32_t pixel;
	uint32_t count;
	struct box bounds;
	struct spot points[]; /* all on the screen; the last is the first again */
};

/* The last row spills into the tile below. */
struct cells {
	float changes[TILE_AREA + TILE_WIDTH];
};

/* Its arrays lie in the canvas's scratch memory, the cells last so that they can grow. */
struct raster {
	struct canvas *canvas;
	struct tile_box tiles;
	int width; /* in pixels */
	int height;
	size_t header_size;
	float *carry;    /* for each column, the coverage so far */
	uint32_t *slots; /* for each tile, the number of its cells from 1, or 0 */
	struct cells *cells;
	uint32_t cell_count;
};

/* Marks the tiles on an edge, and flips the first tile after it in each row that it crosses. */
static void mark_edge(struct canvas *canvas, struct spot from, struct spot to)
{
	float down = canvas->scale.y / TILE_HEIGHT;
	float across = canvas->scale.x / TILE_WIDTH;
	int first = (int)(lesser(from.y, to.y) * down + 1);
	int end = int_min((int)(greater(from.y, to.y) * down + 1), canvas->tiles.bottom);

	canvas_mark_line(canvas, from, to, 0.01F);
	for (int row = first; row < end; row++) {
		float share = between(((float)row / down - from.y) / (to.y - from.y), 0, 1);
		int column = (int)((from.x + (to.x - from.x) * share) * across);

		tile_set_flip(&canvas->crossings, int_min(column, canvas->tiles.right), row);
	}
}

static void mark_outline(struct canvas *canvas, const struct polygon *polygon)
{
	if (!polygon)
		return;
	for (uint32_t i = 1; i < polygon->count; i++)
		mark_edge(canvas, polygon->points[i - 1], polygon->points[i]);
	tile_set_widen(&canvas->crossings, canvas_tiles_in(canvas, polygon->bounds));
}

static void mark_difference(struct canvas *canvas, const struct polygon *a, const struct polygon *b)
{
	mark_outline(canvas, a);
	mark_outline(canvas, b);
	tile_set_add_between(&canvas->marked, &canvas->crossings);
	tile_set_clear(&canvas->crossings);
}

static void polygon_mark(struct canvas *canvas, const void *before, const void *after)
{
	const struct polygon *a = before;
	const struct polygon *b = after;

	if (a && b && a->pixel != b->pixel) {
		mark_difference(canvas, a, NULL);
		a = NULL;
	}
	mark_difference(canvas, a, b);
}

static void reserve_cells(struct raster *raster, size_t count)
{
	char *memory =
		canvas_scratch(raster->canvas, raster->header_size + count * sizeof(struct cells));

	raster->carry = (float *)memory;
	raster->slots = (uint32_t *)(raster->carry + raster->width);
	raster->cells = (struct cells *)(memory + raster->header_size);
}

static uint32_t open_cells(struct raster *raster, unsigned slot)
{
	reserve_cells(raster, raster->cell_count + 1);
	memset(&raster->cells[raster->cell_count], 0, sizeof(struct cells));
	raster->slots[slot] = ++raster->cell_count;
	return raster->cell_count;
}

/* Notes a piece of an edge within one pixel: its signed width, and how far down its middle is. */
static inline void deposit(struct raster *raster, unsigned x, unsigned y, float width, float depth)
{
	unsigned slot = y / TILE_HEIGHT * ((unsigned)raster->width / TILE_WIDTH) + x / TILE_WIDTH;
	uint32_t number = raster->slots[slot] ? raster->slots[slot] : open_cells(raster, slot);
	float *cell =
		&raster->cells[number - 1].changes[y % TILE_HEIGHT * TILE_WIDTH + x % TILE_WIDTH];

	cell[0] += width - width * depth;
	cell[TILE_WIDTH] += width * depth;
}

/* The part of an edge in one column of pixels. */
static void deposit_column(struct raster *raster, int x, float top, float bottom, float width)
{
	if (top >= (float)raster->height)
		return;
	if (bottom <= 0) {
		deposit(raster, (unsigned)x, 0, width, 0);
		return;
	}

	int y = (int)greater(top, 0);
	if (top >= 0 && bottom <= (float)(y + 1)) {
		deposit(raster, (unsigned)x, (unsigned)y, width, (top + bottom) / 2 - (float)y);
		return;
	}

	float width_per_row = width / (bottom - top);
	if (top < 0) {
		deposit(raster, (unsigned)x, 0, -top * width_per_row, 0);
		top = 0;
	}
	for (bottom = lesser(bottom, (float)raster->height); top < bottom; y++) {
		float end = lesser((float)(y + 1), bottom);

		deposit(raster, (unsigned)x, (unsigned)y, (end - top) * width_per_row,
			(top + end) / 2 - (float)y);
		top = end;
	}
}

/* An upright edge covers nothing, but the tiles that it divides must have cells. */
static void deposit_edge(struct raster *raster, struct spot from, struct spot to)
{
	float sign = from.x < to.x ? 1 : -1;
	struct spot start = sign > 0 ? from : to;
	struct spot end = sign > 0 ? to : from;

	if (end.x < 0 || start.x >= (float)raster->width ||
	    lesser(from.y, to.y) >= (float)raster->height)
		return;
	if (start.x == end.x) {
		deposit_column(raster, (int)start.x, lesser(from.y, to.y), greater(from.y, to.y),
			       0);
		return;
	}

	float slope = (end.y - start.y) / (end.x - start.x);
	float left = greater(start.x, 0);
	float last = lesser(end.x, (float)raster->width);
	float y = start.y + (left - start.x) * slope;
	for (int x = (int)left; left < last; x++) {
		float right = lesser((float)(x + 1), last);
		float next_y = start.y + (right - start.x) * slope;

		deposit_column(raster, x, lesser(y, next_y), greater(y, next_y),
			       sign * (right - left));
		left = right;
		y = next_y;
	}
}

static void paint_row(struct raster *raster, int row, uint32_t pixel)
{
	struct canvas *canvas = raster->canvas;
	int across = raster->width / TILE_WIDTH;
	const uint32_t *slots = raster->slots + (ptrdiff_t)(row - raster->tiles.top) * across;
	struct mask mask;

	for (int i = 0; i < across; i++) {
		struct tile tile = {.column = raster->tiles.left + i, .row = row};
		float *carry = raster->carry + (ptrdiff_t)i * TILE_WIDTH;

		if (slots[i])
			canvas->kernels->accumulate(raster->cells[slots[i] - 1].changes, carry,
						    &mask);
		if (!tile_set_has(&canvas->marked, tile.column, row))
			continue;
		if (slots[i])
			canvas_paint(canvas, &tile, &(struct coat){&mask, &mask, pixel, pixel});
		else if (fabsf(carry[TILE_WIDTH / 2]) > 0.5F)
			canvas_cover(canvas, &tile, pixel);
	}
}

/* The bounds of the marked tiles in a box, which are all that need be worked out. */
static struct tile_box marked_within(const struct canvas *canvas, struct box box)
{
	struct tile_box tiles = canvas_walk(canvas, box).box;
	struct tile_set found = {.bounds = {tiles.right, tiles.bottom, 0, 0}};

	for (int row = tiles.top; row < tiles.bottom; row++) {
		for (int right = tiles.left; right < tiles.right;) {
			int left = tile_set_find(&canvas->marked, row, right, tiles.right, true);

			right = tile_set_find(&canvas->marked, row, left, tiles.right, false);
			if (left < tiles.right)
				tile_set_widen(&found,
					       (struct tile_box){left, row, right, row + 1});
		}
	}
	return tile_box_common(found.bounds, tiles);
}

static struct spot to_raster(const struct raster *raster, struct spot point)
{
	return (struct spot){
		point.x * raster->canvas->scale.x - (float)(raster->tiles.left * TILE_WIDTH),
		point.y * raster->canvas->scale.y - (float)(raster->tiles.top * TILE_HEIGHT)};
}

static void polygon_paint(struct canvas *canvas, const void *figure)
{
	const struct polygon *polygon = figure;
	struct raster raster = {canvas, .tiles = marked_within(canvas, polygon->bounds)};

	if (tile_box_empty(raster.tiles) || polygon->bounds.left == polygon->bounds.right ||
	    polygon->bounds.top == polygon->bounds.bottom)
		return;
	raster.width = (raster.tiles.right - raster.tiles.left) * TILE_WIDTH;
	raster.height = (raster.tiles.bottom - raster.tiles.top) * TILE_HEIGHT;
	raster.header_size = (size_t)(raster.width + raster.width * raster.height / TILE_AREA) * 4;
	reserve_cells(&raster, 0);
	memset(raster.carry, 0, raster.header_size);
	for (uint32_t i = 1; i < polygon->count; i++)
		deposit_edge(&raster, to_raster(&raster, polygon->points[i - 1]),
			     to_raster(&raster, polygon->points[i]));
	for (int row = raster.tiles.top; row < raster.tiles.bottom; row++)
		paint_row(&raster, row, polygon->pixel);
}

/* What lies off the screen is pressed flat against its border, which covers the same pixels. */
static void add_point(const struct polygon_pen *pen, double x, double y)
{
	struct spot point = {between((float)x, 0, (float)pen->width),
			     between((float)y, 0, (float)pen->height)};
	struct polygon *polygon = figures_grow(pen->figures, 0);
	struct box box = box_around(point, 0, 0);

	if (polygon->count > 0 && polygon->points[polygon->count - 1].x == point.x &&
	    polygon->points[polygon->count - 1].y == point.y)
		return;
	polygon = figures_grow(pen->figures, sizeof(point));
	polygon->bounds = polygon->count ? box_union(polygon->bounds, box) : box;
	polygon->points[polygon->count++] = point;
}

struct polygon_pen polygon_begin(struct figures *figures, const struct screen *screen,
				 uint32_t pixel, double x, double y)
{
	static const struct figure_kind kind = {polygon_mark, polygon_paint};
	struct polygon_pen pen = {figures, screen->width, screen->height, x, y};
	struct polygon *polygon = figures_add(figures, &kind, sizeof(*polygon));

	polygon->pixel = pixel;
	add_point(&pen, x, y);
	return pen;
}

/* Notes, in rising order, how far along a line it crosses a border. */
static size_t note_crossing(double *shares, size_t count, double from, double to, double border)
{
	if ((from < border) == (to < border))
		return count;

	double share = (border - from) / (to - from);
	size_t i = count;
	for (; i > 0 && shares[i - 1] > share; i--)
		shares[i] = shares[i - 1];
	shares[i] = share;
	return count + 1;
}

void polygon_line_to(struct polygon_pen *pen, double x, double y)
{
	double shares[4];
	size_t count = note_crossing(shares, 0, pen->x, x, 0);

	count = note_crossing(shares, count, pen->x, x, pen->width);
	count = note_crossing(shares, count, pen->y, y, 0);
	count = note_crossing(shares, count, pen->y, y, pen->height);
	for (size_t i = 0; i < count; i++)
		add_point(pen, pen->x + (x - pen->x) * shares[i],
			  pen->y + (y - pen->y) * shares[i]);
	add_point(pen, x, y);
	pen->x = x;
	pen->y = y;
}
