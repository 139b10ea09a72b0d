#include "daemon/render/face.h"

#include <math.h>
#include <string.h>

#include "daemon/render/sweep.h"

/* For a row of tiles: each side's coverage in a tile, less what the tile's x adds to it. */
struct cut_bounds {
	float least[2];
	float most[2];
};

struct painter {
	struct canvas *canvas;
	const struct face *face;
	struct cut sweep;
	struct cut hand[2];
	uint32_t swept_pixel;
	bool flat; /* it has no picture and no hand */

	/* In this row of tiles, how far from the centre the shape covers some, and all, of a
	 * column. */
	float touched_from;
	float filled_from;
	float filled_to;
	float touched_to;
	struct cut_bounds sweep_bounds;
	struct cut_bounds hand_bounds[2];

	struct tile tile; /* only its column and row are kept up */
	struct grid grid;
};

struct contour contour_box(float width, float height, float radius)
{
	return (struct contour){
		width / 2, height / 2, lesser(radius, lesser(width, height) / 2), 0, {1, 1}};
}

struct contour contour_ellipse(float width, float height)
{
	float diameter = lesser(width, height);
	struct contour contour = contour_box(diameter, diameter, diameter);

	contour.shrink = (struct spot){diameter / width, diameter / height};
	return contour;
}

struct contour contour_inset(struct contour contour, float inset)
{
	contour.half_width -= inset;
	contour.half_height -= inset;
	contour.radius = greater(contour.radius - inset, 0);
	if (contour.thickness > 0)
		contour.thickness = greater(contour.thickness - 2 * inset, 1);
	return contour;
}

struct contour contour_wall(struct contour contour, float thickness)
{
	contour.thickness = thickness;
	return contour;
}

static struct box face_box(const struct face *face)
{
	struct spot half = contour_half_size(&face->contour);

	return box_around(face->center, half.x + 0.5F, half.y + 0.5F);
}

static void face_mark(struct canvas *canvas, const void *before, const void *after)
{
	if (before && after && memcmp(before, after, offsetof(struct face, progress)) == 0 &&
	    sweep_mark_between(canvas, before, after))
		return;
	if (before)
		canvas_mark(canvas, face_box(before));
	if (after)
		canvas_mark(canvas, face_box(after));
}

/* How far to either side the solid shape, grown by `level`, reaches at a height; below 0 for not.
 */
static float reach_at(const struct contour *contour, float y, float level)
{
	float radius = contour->radius + level;
	float rise = y * contour->shrink.y - (contour->half_height - contour->radius);

	if (rise > radius)
		return -1;
	if (rise > 0 && contour->radius > 0)
		radius = sqrtf(radius * radius - rise * rise);
	return (contour->half_width - contour->radius + radius) / contour->shrink.x;
}

static void bound_cut(struct cut_bounds *bounds, const struct cut *cut, const struct grid *grid)
{
	for (int i = 0; i < 2; i++) {
		struct half_plane side = cut->sides[i];
		float base = side.offset + grid->y * side.normal.y;
		float across = (TILE_WIDTH - 1) * grid->step_x * side.normal.x;
		float down = (TILE_HEIGHT - 1) * grid->step_y * side.normal.y;

		bounds->least[i] = base + lesser(across, 0) + lesser(down, 0);
		bounds->most[i] = base + greater(across, 0) + greater(down, 0);
	}
}

static void enter_row(struct painter *painter)
{
	const struct contour *contour = &painter->face->contour;
	float top = painter->grid.y;
	float bottom = top + (TILE_HEIGHT - 1) * painter->grid.step_y;
	float nearest = greater(greater(top, -bottom), 0);
	float farthest = greater(-top, bottom);
	bool hollow = contour->thickness > 0;

	painter->touched_to = reach_at(contour, nearest, 0.5F);
	painter->filled_to = reach_at(contour, farthest, -0.5F);
	painter->filled_from = hollow ? reach_at(contour, nearest, 0.5F - contour->thickness) : -1;
	painter->touched_from =
		hollow ? reach_at(contour, farthest, -0.5F - contour->thickness) : -1;
	bound_cut(&painter->sweep_bounds, &painter->sweep, &painter->grid);
	if (painter->face->hand_pixel) {
		bound_cut(&painter->hand_bounds[0], &painter->hand[0], &painter->grid);
		bound_cut(&painter->hand_bounds[1], &painter->hand[1], &painter->grid);
	}
}

static inline enum cover contour_cover(const struct painter *painter, float left)
{
	float right = left + (TILE_WIDTH - 1) * painter->grid.step_x;
	float nearest = greater(greater(left, -right), 0);
	float farthest = greater(-left, right);

	if (nearest >= painter->touched_to || farthest <= painter->touched_from)
		return COVER_NONE;
	return farthest <= painter->filled_to && nearest > painter->filled_from ? COVER_ALL
										: COVER_PART;
}

static inline enum cover cut_cover(const struct cut *cut, const struct cut_bounds *bounds, float x)
{
	float first = x * cut->sides[0].normal.x;
	float second = x * cut->sides[1].normal.x;

	if (lesser(first + bounds->most[0], second + bounds->most[1]) <= 0)
		return cut->inverted ? COVER_ALL : COVER_NONE;
	if (lesser(first + bounds->least[0], second + bounds->least[1]) >= 1)
		return cut->inverted ? COVER_NONE : COVER_ALL;
	return COVER_PART;
}

/* Here and below, `shape` is &mask_full itself for a tile that is wholly inside. */
static inline void paint_flat(const struct painter *painter, const struct mask *shape,
			      uint32_t pixel)
{
	struct canvas *canvas = painter->canvas;

	if (shape == &mask_full)
		canvas_cover(canvas, &painter->tile, pixel);
	else if (pixel)
		canvas->kernels->paint_flat(canvas_open(canvas, &painter->tile), pixel, shape);
}

static void paint_divided(const struct painter *painter, const struct mask *shape, uint32_t unswept,
			  uint32_t swept)
{
	struct canvas *canvas = painter->canvas;
	struct mask mask;

	canvas->kernels->cut(&painter->sweep, &painter->grid, shape, &mask);
	if (unswept)
		canvas->kernels->paint_coat(canvas_open(canvas, &painter->tile),
					    &(struct coat){shape, &mask, unswept, swept});
	else
		paint_flat(painter, &mask, swept);
}

static inline void paint_sweep(const struct painter *painter, const struct mask *shape,
			       enum cover sweep, uint32_t unswept, uint32_t swept)
{
	if (sweep == COVER_PART)
		paint_divided(painter, shape, unswept, swept);
	else
		paint_flat(painter, shape, sweep == COVER_ALL ? swept : unswept);
}

static void paint_picture(const struct painter *painter, const struct mask *shape, enum cover sweep)
{
	const struct face *face = painter->face;
	struct canvas *canvas = painter->canvas;
	uint32_t image[TILE_AREA];
	struct mask silhouette;

	paint_flat(painter, shape, face->background_pixel);
	if (!sprite_read_tile(face->picture, canvas, face->center, &painter->tile, image))
		return;
	if (!face->picture_hidden)
		canvas->kernels->paint_image(canvas_open(canvas, &painter->tile), image, shape);
	if (sweep == COVER_NONE)
		return;
	for (int i = 0; i < TILE_AREA; i++)
		silhouette.at[i] = shape->at[i] * (float)(int)(image[i] >> 24) * (1.0F / 255);
	paint_sweep(painter, &silhouette, sweep, 0, face->sweep_pixel);
}

static void paint_hand(const struct painter *painter, const struct mask *shape)
{
	struct mask mask;

	for (int i = 0; i < 2; i++)
		if (cut_cover(&painter->hand[i], &painter->hand_bounds[i], painter->grid.x) ==
		    COVER_NONE)
			return;
	painter->canvas->kernels->cut(&painter->hand[0], &painter->grid, shape, &mask);
	painter->canvas->kernels->cut(&painter->hand[1], &painter->grid, &mask, &mask);
	paint_flat(painter, &mask, painter->face->hand_pixel);
}

static void paint_detail(const struct painter *painter, enum cover cover, enum cover sweep)
{
	const struct face *face = painter->face;
	const struct mask *shape = &mask_full;
	struct mask mask;

	if (cover == COVER_PART) {
		painter->canvas->kernels->contour(&face->contour, &painter->grid, &mask);
		shape = &mask;
	}
	if (face->picture)
		paint_picture(painter, shape, sweep);
	else
		paint_sweep(painter, shape, sweep, face->background_pixel, painter->swept_pixel);
	if (face->hand_pixel)
		paint_hand(painter, shape);
}

static inline void paint_tile(struct painter *painter, int column)
{
	float x = canvas_tile(painter->canvas, column, 0).centers.left - painter->face->center.x;
	enum cover sweep = cut_cover(&painter->sweep, &painter->sweep_bounds, x);
	uint32_t pixel =
		sweep == COVER_ALL ? painter->swept_pixel : painter->face->background_pixel;
	bool one_color = painter->flat && sweep != COVER_PART;

	if (one_color && !pixel)
		return;

	enum cover cover = contour_cover(painter, x);
	painter->tile.column = column;
	painter->grid.x = x;
	if (one_color && cover == COVER_ALL)
		canvas_cover(painter->canvas, &painter->tile, pixel);
	else if (cover != COVER_NONE)
		paint_detail(painter, cover, sweep);
}

static void paint_row(struct painter *painter, struct tile_box tiles, int row)
{
	const struct tile_set *marked = &painter->canvas->marked;
	int column = tile_set_find(marked, row, tiles.left, tiles.right, true);

	if (column >= tiles.right)
		return;
	painter->tile = canvas_tile(painter->canvas, column, row);
	painter->grid = canvas_grid(painter->canvas, &painter->tile, painter->face->center);
	enter_row(painter);
	while (column < tiles.right) {
		int end = int_min(tile_set_find(marked, row, column, tiles.right, false),
				  tiles.right);

		for (; column < end; column++)
			paint_tile(painter, column);
		column = tile_set_find(marked, row, column, tiles.right, true);
	}
}

static void face_paint(struct canvas *canvas, const void *figure)
{
	const struct face *face = figure;
	struct canvas_walk walk = canvas_walk(canvas, face_box(face));

	if (!canvas_step(&walk))
		return;

	struct painter painter = {
		canvas,
		face,
		sweep_cut(face),
		.swept_pixel = pixel_over(face->sweep_pixel, face->background_pixel),
		.flat = !face->picture && !face->hand_pixel,
	};
	if (face->hand_pixel)
		sweep_hand(face, painter.hand);
	for (int row = walk.tile.row; row < walk.box.bottom; row++)
		paint_row(&painter, walk.box, row);
}

void face_add(struct figures *figures, const struct face *face)
{
	static const struct figure_kind kind = {face_mark, face_paint};

	if (face->contour.half_width <= 0 || face->contour.half_height <= 0)
		return;

	struct face *copy = figures_add(figures, &kind, sizeof(*face));
	*copy = *face;
	copy->picture_serial = face->picture ? face->picture->serial : 0;
}

void face_add_flat(struct figures *figures, struct spot center, struct contour contour,
		   uint32_t pixel)
{
	if (pixel)
		face_add(figures, &(struct face){center, contour, .background_pixel = pixel});
}
