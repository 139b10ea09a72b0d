/*
 * An edge changes the coverage of everything below it. Only the tiles that an edge crosses have
 * cells, in which that is noted; each of the others is all inside or all outside. For a lit rim,
 * each tile also has a list of the edges that come near it.
 */
#include "daemon/render/figures/polygon.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"

struct polygon {
	struct polygon_look look;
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
	uint32_t *near; /* for each tile, the number of its first link from 1, or 0; only if lit */
	struct link {
		uint32_t point; /* at which the edge ends */
		uint32_t next;
	} * links;
};

/* More edges than this in one tile leave no room between their rims. */
#define RIM_STROKES_MAX 24

/* Bounds the memory for a comb of thousands of long edges, whose last ones go unlit. */
#define RIM_LINKS_MAX 500000

/* Marks the tiles on an edge, and flips the first tile after it in each row that it crosses. */
static void mark_edge(struct canvas *canvas, struct spot from, struct spot to, float rim)
{
	float down = canvas->scale.y / TILE_HEIGHT;
	float across = canvas->scale.x / TILE_WIDTH;
	int first = (int)(lesser(from.y, to.y) * down + 1);
	int end = int_min((int)(greater(from.y, to.y) * down + 1), canvas->tiles.bottom);

	canvas_mark_line(canvas, from, to, rim > 0 ? rim + 0.5F : 0.02F);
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
		mark_edge(canvas, polygon->points[i - 1], polygon->points[i], polygon->look.rim);
	tile_set_widen(&canvas->crossings, canvas_tiles_in(canvas, polygon->bounds));
}

static struct box glow_box(const struct polygon_look *look)
{
	return box_around(look->glow_center, look->glow_radius.x, look->glow_radius.y);
}

static void mark_between(struct canvas *canvas, struct tile_box within)
{
	tile_set_add_between(&canvas->marked, &canvas->crossings, within);
}

static void polygon_mark(struct canvas *canvas, const void *before, const void *after)
{
	const struct polygon *a = before;
	const struct polygon *b = after;

	mark_outline(canvas, a);
	if (a && b && memcmp(before, after, offsetof(struct polygon_look, glow_center)) != 0) {
		mark_between(canvas, canvas->tiles);
		tile_set_clear(&canvas->crossings);
	} else if (a && b && memcmp(before, after, sizeof(a->look)) != 0) {
		struct box glows = box_union(glow_box(&a->look), glow_box(&b->look));

		mark_between(canvas, canvas_tiles_in(canvas, glows));
	}
	mark_outline(canvas, b);
	mark_between(canvas, canvas->tiles);
	tile_set_clear(&canvas->crossings);
}

static void reserve_cells(struct raster *raster, size_t count)
{
	char *memory =
		canvas_scratch(raster->canvas, raster->header_size + count * sizeof(struct cells));

	raster->cell_capacity = count;
	raster->carry = (float *)memory;
	raster->slots = (uint32_t *)(raster->carry + raster->width);
	raster->near = raster->slots + raster->width * raster->height / TILE_AREA;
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

/* Where the polygon runs off the screen, it has no edge to light. */
static bool on_border(const struct screen *screen, struct spot from, struct spot to)
{
	return (from.x == to.x && (from.x == 0 || from.x == (float)screen->width)) ||
	       (from.y == to.y && (from.y == 0 || from.y == (float)screen->height));
}

static void link_edges(struct raster *raster, const struct polygon *polygon)
{
	const struct canvas *canvas = raster->canvas;
	int across = raster->width / TILE_WIDTH;
	size_t capacity = 0;
	uint32_t count = 0;

	raster->links = memory_reserve(NULL, &capacity, 512, sizeof(*raster->links));
	for (uint32_t i = 1; i < polygon->count && count < RIM_LINKS_MAX; i++) {
		struct canvas_line line = canvas_line(canvas, polygon->points[i - 1],
						      polygon->points[i], polygon->look.rim + 0.5F);

		line.tiles = tile_box_common(line.tiles, raster->tiles);
		if (on_border(&canvas->screen, polygon->points[i - 1], polygon->points[i]))
			continue;
		for (int row = line.tiles.top; row < line.tiles.bottom; row++) {
			struct tile_box span = canvas_line_row(canvas, &line, row);
			uint32_t *near = raster->near + (row - raster->tiles.top) * across;

			if (count + (size_t)across > capacity)
				raster->links = memory_reserve(raster->links, &capacity,
							       count + (size_t)across,
							       sizeof(*raster->links));
			for (int column = span.left; column < span.right; column++) {
				raster->links[count] =
					(struct link){i, near[column - raster->tiles.left]};
				near[column - raster->tiles.left] = ++count;
			}
		}
	}
}

static void find_rim(const struct raster *raster, const struct polygon *polygon, uint32_t link,
		     const struct grid *grid, struct mask *rim, struct mask *edge)
{
	struct spot origin = polygon->look.glow_center;
	struct stroke strokes[RIM_STROKES_MAX];
	size_t count = 0;
	float radii[2] = {polygon->look.rim, polygon->look.rim * 0.38F};

	for (; link && count < RIM_STROKES_MAX; link = raster->links[link - 1].next) {
		const struct spot *to = &polygon->points[raster->links[link - 1].point];
		struct spot step = {to->x - to[-1].x, to->y - to[-1].y};
		float length = sqrtf(step.x * step.x + step.y * step.y);

		if (length > 0)
			strokes[count++] =
				(struct stroke){{to[-1].x - origin.x, to[-1].y - origin.y},
						{step.x / length, step.y / length},
						length};
	}
	raster->canvas->kernels->strokes(strokes, count, radii, grid, rim, edge);
}

/* Returns false if no light falls on the tile. */
static bool paint_lit(const struct raster *raster, const struct polygon *polygon, int column,
		      int row, const struct mask *mask)
{
	const struct polygon_look *look = &polygon->look;
	struct canvas *canvas = raster->canvas;
	struct tile tile = canvas_tile(canvas, column, row);
	uint32_t link = raster->near[(row - raster->tiles.top) * (raster->width / TILE_WIDTH) +
				     column - raster->tiles.left];
	struct gradient glow = {look->pixel,
				look->lit_pixel,
				{1 / look->glow_radius.x, 1 / look->glow_radius.y},
				look->glow,
				true};
	struct spot center = look->glow_center;
	float x = (between(center.x, tile.centers.left, tile.centers.right) - center.x) *
		  glow.slope.x;
	float y = (between(center.y, tile.centers.top, tile.centers.bottom) - center.y) *
		  glow.slope.y;
	struct grid grid = canvas_grid(canvas, &tile, center);
	struct mask rim;
	struct mask edge;

	/* The last twentieth of the glow is too faint to change a pixel. */
	if (!link && x * x + y * y > 0.95F * 0.95F)
		return false;
	if (x * x + y * y >= 1)
		glow = (struct gradient){look->pixel, .to = look->lit_pixel};
	if (link)
		find_rim(raster, polygon, link, &grid, &rim, &edge);
	canvas->kernels->paint_gradient(canvas_open(canvas, &tile), &glow, &grid, mask,
					link ? &rim : &mask_empty);
	if (link)
		canvas->kernels->paint_coat(canvas_open(canvas, &tile),
					    &(struct coat){mask, &edge, 0, look->edge_pixel});
	return true;
}

static void paint_row(struct raster *raster, int row, const struct polygon *polygon)
{
	uint32_t pixel = polygon->look.pixel;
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
		if (polygon->look.lit_pixel && paint_lit(raster, polygon, tile.column, row,
							 cover == COVER_PART ? &mask : &mask_full))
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

static struct box polygon_bounds(const void *figure)
{
	return ((const struct polygon *)figure)->bounds;
}

static void polygon_paint(struct canvas *canvas, const void *figure)
{
	const struct polygon *polygon = figure;
	struct raster raster = {canvas, .tiles = marked_within(canvas, polygon->bounds)};

	if (tile_box_empty(raster.tiles))
		return;
	raster.width = (raster.tiles.right - raster.tiles.left) * TILE_WIDTH;
	raster.height = (raster.tiles.bottom - raster.tiles.top) * TILE_HEIGHT;

	int tile_count = raster.width * raster.height / TILE_AREA;
	raster.header_size =
		(size_t)(raster.width + tile_count * (polygon->look.lit_pixel ? 2 : 1)) * 4;
	reserve_cells(&raster, 64);
	memset(raster.carry, 0, raster.header_size);
	for (uint32_t i = 1; i < polygon->count; i++)
		deposit_edge(&raster, to_raster(&raster, polygon->points[i - 1]),
			     to_raster(&raster, polygon->points[i]));
	if (polygon->look.lit_pixel)
		link_edges(&raster, polygon);
	for (int row = raster.tiles.top; row < raster.tiles.bottom; row++)
		paint_row(&raster, row, polygon);
	free(raster.links);
}

/*
 * What lies off the screen is pressed flat against its border, which covers the same pixels. So is
 * a crossing of the border that rounding has left just inside, or the border would be lit.
 */
static void add_point(const struct polygon_pen *pen, double x, double y)
{
	struct spot point = {x < 1e-6 ? 0 : lesser((float)x, (float)pen->width),
			     y < 1e-6 ? 0 : lesser((float)y, (float)pen->height)};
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
				 const struct polygon_look *look, double x, double y)
{
	static const struct figure_kind kind = {polygon_mark, polygon_paint, polygon_bounds};
	struct polygon_pen pen = {figures, screen->width, screen->height, x, y};
	struct polygon *polygon = figures_add(figures, &kind, sizeof(*polygon));

	polygon->look = *look;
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
