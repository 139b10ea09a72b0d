/*
 * An edge changes the coverage of everything below it. Only the tiles that an edge crosses have
 * cells, in which that is noted; each of the others is all inside or all outside.
 */
#include "daemon/render/figures/polygon.h"

#include <math.h>
#include <string.h>

struct polygon {
	uint32_t pixel;
	uint32_t count;
	struct box bounds;
	struct spot points[]; /* all on the screen; the last is the first again */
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
	size_t cell_capacity;
};

/* Marks the tiles on an edge, and flips the first tile after it in each row that it crosses. */
static void mark_edge(struct canvas *canvas, struct spot from, struct spot to)
{
	float down = canvas->scale.y / TILE_HEIGHT;
	float across = canvas->scale.x / TILE_WIDTH;
	int first = (int)(lesser(from.y, to.y) * down + 1);
	int end = int_min((int)(greater(from.y, to.y) * down + 1), canvas->tiles.bottom);

	canvas_mark_line(canvas, from, to, 0.02F);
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

	raster->cell_capacity = count;
	raster->carry = (float *)memory;
	raster->slots = (uint32_t *)(raster->carry + raster->width);
	raster->cells = (struct cells *)(memory + raster->header_size);
}

static void deposit(struct raster *raster, struct edge edge, int column, int row)
{
	static const struct cells blank;
	int slot = row * (raster->width / TILE_WIDTH) + column;
	bool first = raster->slots[slot] == 0;

	if (first) {
		if (raster->cell_count == raster->cell_capacity)
			reserve_cells(raster, 2 * raster->cell_capacity);
		raster->slots[slot] = ++raster->cell_count;
	}
	edge.from.x -= (float)(column * TILE_WIDTH);
	edge.end_x -= (float)(column * TILE_WIDTH);
	edge.from.y -= (float)(row * TILE_HEIGHT);

	struct cells *cells = &raster->cells[raster->slots[slot] - 1];
	raster->canvas->kernels->edge(&edge, row == 0, first ? &blank : cells, cells);
}

/* An upright edge covers nothing, but the tiles that it divides must have cells. */
static void deposit_edge(struct raster *raster, struct spot from, struct spot to)
{
	struct spot start = from.x < to.x ? from : to;
	struct spot end = from.x < to.x ? to : from;
	float slope = start.x == end.x ? 0 : (end.y - start.y) / (end.x - start.x);
	struct edge edge = {start, end.x, slope, from.x < to.x ? 1 : -1};
	float left = greater(start.x, 0);
	float last = lesser(end.x, (float)raster->width);

	for (int column = (int)left / TILE_WIDTH;
	     left <= last && column * TILE_WIDTH < raster->width; column++) {
		float right = (float)((column + 1) * TILE_WIDTH);
		float left_y = start.y + (left - start.x) * slope;
		float right_y = right < end.x ? start.y + (right - start.x) * slope : end.y;
		float top = greater(lesser(left_y, right_y) - 4 * EDGE_THICKNESS, 0);
		float bottom = between(greater(left_y, right_y) + 4 * EDGE_THICKNESS, 0,
				       (float)raster->height - 1);

		for (int row = (int)top / TILE_HEIGHT; row <= (int)bottom / TILE_HEIGHT; row++)
			deposit(raster, edge, column, row);
		left = right;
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
		enum cover cover = fabsf(*carry) > 0.5F ? COVER_ALL : COVER_NONE;

		if (slots[i])
			cover = canvas->kernels->resolve(&raster->cells[slots[i] - 1], carry,
							 &mask);
		if (cover == COVER_NONE || !tile_set_has(&canvas->marked, tile.column, row))
			continue;
		if (cover == COVER_PART)
			canvas->kernels->paint_flat(canvas_open(canvas, &tile), pixel, &mask);
		else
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

	if (tile_box_empty(raster.tiles))
		return;
	raster.width = (raster.tiles.right - raster.tiles.left) * TILE_WIDTH;
	raster.height = (raster.tiles.bottom - raster.tiles.top) * TILE_HEIGHT;
	raster.header_size = (size_t)(raster.width + raster.width * raster.height / TILE_AREA) * 4;
	reserve_cells(&raster, 64);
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
