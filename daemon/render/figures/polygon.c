#include "daemon/render/figures/polygon.h"

#include <string.h>

/* Marks the tiles on an edge, and flips one of them in each row whose top it crosses. */
static void mark_edge(struct canvas *canvas, struct spot from, struct spot to, float reach)
{
	struct canvas_line line = canvas_line(canvas, from, to, reach);
	float down = canvas->scale.y / TILE_HEIGHT;
	int from_row = (int)(from.y * down);
	int to_row = (int)(to.y * down);

	for (int row = line.top; row < line.bottom; row++) {
		struct column_span span = canvas_line_row(&line, row);
		unsigned column = (unsigned)span.first / TILE_WIDTH;

		canvas_mark_span(canvas, span, row);
		tile_set_row(&canvas->crossings, row)[column / 64] ^=
			(uint64_t)((row > from_row) != (row > to_row)) << column % 64;
	}
}

static void mark_outline(struct canvas *canvas, const struct polygon *polygon)
{
	if (!polygon)
		return;

	float reach = polygon_reach(polygon, canvas);
	struct box box = polygon->bounds;
	struct tile_box tiles =
		canvas_tiles_in(canvas, (struct box){box.left - reach - 1, box.top - reach,
						     box.right + reach + 1, box.bottom + reach});

	for (uint32_t i = 1; i < polygon->count; i++)
		mark_edge(canvas, polygon->points[i - 1], polygon->points[i], reach);
	tile_set_widen(&canvas->marked, tiles);
	tile_set_widen(&canvas->crossings, tiles);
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

static struct box polygon_bounds(const void *figure)
{
	return ((const struct polygon *)figure)->bounds;
}

/*
 * What lies outside the clip is pressed flat against its border, which covers the same pixels. So
 * is a crossing of the border that rounding has left just inside, or the border would be lit.
 */
static void add_point(const struct polygon_pen *pen, double x, double y)
{
	struct spot point = {
		x < pen->clip.left + 1e-6 ? pen->clip.left : lesser((float)x, pen->clip.right),
		y < pen->clip.top + 1e-6 ? pen->clip.top : lesser((float)y, pen->clip.bottom)};
	struct polygon *polygon = figures_grow(pen->figures, 0);
	struct box box = box_around(point, 0, 0);

	if (polygon->count > 0 && polygon->points[polygon->count - 1].x == point.x &&
	    polygon->points[polygon->count - 1].y == point.y)
		return;
	polygon = figures_grow(pen->figures, sizeof(point));
	polygon->bounds = polygon->count ? box_union(polygon->bounds, box) : box;
	polygon->points[polygon->count++] = point;
}

struct polygon_pen polygon_begin(struct figures *figures, struct box clip,
				 const struct polygon_look *look, double x, double y)
{
	static const struct figure_kind kind = {polygon_mark, polygon_paint, polygon_bounds};
	struct polygon_pen pen = {figures, clip, x, y};
	struct polygon *polygon = figures_add(figures, &kind, sizeof(*polygon));

	polygon->look = *look;
	polygon->clip = clip;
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
	size_t count = note_crossing(shares, 0, pen->x, x, pen->clip.left);

	count = note_crossing(shares, count, pen->x, x, pen->clip.right);
	count = note_crossing(shares, count, pen->y, y, pen->clip.top);
	count = note_crossing(shares, count, pen->y, y, pen->clip.bottom);
	for (size_t i = 0; i < count; i++)
		add_point(pen, pen->x + (x - pen->x) * shares[i],
			  pen->y + (y - pen->y) * shares[i]);
	add_point(pen, x, y);
	pen->x = x;
	pen->y = y;
}
