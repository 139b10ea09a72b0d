#include "daemon/render/figures/face.h"

#include <math.h>
#include <string.h>

#include "daemon/render/figures/sweep.h"
#include "daemon/render/raster/spans.h"

struct painter {
	struct canvas *canvas;
	const struct face *face;
	struct cut sweep;
	struct cut hand[2];
	uint32_t swept_pixel;
	struct gradient gradient;
	struct sprite_reader picture;

	/* For the 64 columns of tiles from `first` on. */
	int first;
	struct contour_guide contour_guide;
	struct cut_guide sweep_guide;
	struct cut_guide hand_guides[2];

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

static struct box face_box(const void *figure)
{
	const struct face *face = figure;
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

	if (!unswept && swept && shape == &mask_full) {
		canvas->kernels->paint_cut(canvas_open(canvas, &painter->tile), swept,
					   &painter->sweep, &painter->grid);
		return;
	}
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

static void paint_shaded(const struct painter *painter, const struct mask *shape, enum cover sweep)
{
	struct canvas *canvas = painter->canvas;
	struct mask swept;

	if (sweep == COVER_PART) {
		canvas->kernels->cut(&painter->sweep, &painter->grid, shape, &swept);
		canvas->kernels->paint_coat(
			canvas_open(canvas, &painter->tile),
			&(struct coat){shape, &swept, painter->face->background_pixel, 0});
		shape = &swept;
	}
	canvas->kernels->paint_gradient(canvas_open(canvas, &painter->tile), &painter->gradient,
					&painter->grid, shape);
}

static void paint_picture(const struct painter *painter, const struct mask *shape, enum cover sweep)
{
	const struct face *face = painter->face;
	struct canvas *canvas = painter->canvas;
	uint32_t image[TILE_AREA];
	struct mask silhouette;

	paint_flat(painter, shape, face->background_pixel);
	if (!sprite_read_tile(&painter->picture, canvas, &painter->tile, image))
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

	painter->canvas->kernels->cut(&painter->hand[0], &painter->grid, shape, &mask);
	painter->canvas->kernels->cut(&painter->hand[1], &painter->grid, &mask, &mask);
	paint_flat(painter, &mask, painter->face->hand_pixel);
}

static void paint_detail(const struct painter *painter, bool inside, enum cover sweep, bool hand)
{
	const struct face *face = painter->face;
	const struct mask *shape = &mask_full;
	struct mask mask;

	if (!inside) {
		painter->canvas->kernels->contour(&face->contour, &painter->grid, &mask);
		shape = &mask;
	}
	if (face->picture)
		paint_picture(painter, shape, sweep);
	else if (face->sweep_end_pixel && sweep != COVER_NONE)
		paint_shaded(painter, shape, sweep);
	else
		paint_sweep(painter, shape, sweep, face->background_pixel, painter->swept_pixel);
	if (hand)
		paint_hand(painter, shape);
}

static inline void enter_tile(struct painter *painter, int index)
{
	painter->tile.column = painter->first + index;
	painter->grid.x = canvas_tile(painter->canvas, painter->tile.column, 0).centers.left -
			  painter->face->center.x;
}

static inline __attribute__((always_inline)) void
paint_one_color(struct painter *painter, uint64_t tiles, uint64_t inside, uint32_t pixel)
{
	struct canvas *canvas = painter->canvas;

	if (!pixel)
		return;
	canvas_cover_tiles(canvas, painter->first, painter->tile.row, tiles & inside, pixel);
	for (uint64_t rest = tiles & ~inside; rest; rest &= rest - 1) {
		enter_tile(painter, __builtin_ctzll(rest));
		canvas->kernels->paint_contour(canvas_open(canvas, &painter->tile), pixel,
					       &painter->face->contour, &painter->grid);
	}
}

static void paint_row(struct painter *painter, int row, uint64_t tiles)
{
	const struct face *face = painter->face;
	float top = canvas_tile(painter->canvas, 0, row).centers.top - face->center.y;
	struct tile_span shape = contour_span(&painter->contour_guide, top);

	tiles &= shape.some;
	if (!tiles)
		return;

	struct tile_span sweep = cut_span(&painter->sweep_guide, top);
	uint64_t hand = face->hand_pixel ? cut_span(&painter->hand_guides[0], top).some &
						   cut_span(&painter->hand_guides[1], top).some
					 : 0;
	uint64_t plain = face->picture ? 0 : tiles & ~hand & (sweep.all | ~sweep.some);

	if (face->sweep_end_pixel)
		plain &= ~sweep.some;
	painter->tile.row = row;
	painter->grid.y = top;
	paint_one_color(painter, plain & sweep.all, shape.all, painter->swept_pixel);
	paint_one_color(painter, plain & ~sweep.all, shape.all, face->background_pixel);
	for (uint64_t rest = tiles & ~plain; rest; rest &= rest - 1) {
		int index = __builtin_ctzll(rest);

		enter_tile(painter, index);
		paint_detail(painter, shape.all >> index & 1, span_cover(sweep, index),
			     hand >> index & 1);
	}
}

/* Paints what is marked of a box, within one word of the rows. */
static void paint_word(struct painter *painter, struct tile_box box, int word)
{
	const struct face *face = painter->face;
	const struct canvas *canvas = painter->canvas;
	uint64_t columns = tile_box_bits(box, word);

	painter->first = word * 64;
	painter->tile = canvas_tile(canvas, painter->first, 0);
	painter->grid = canvas_grid(canvas, &painter->tile, face->center);
	painter->contour_guide = contour_guide(&face->contour, &painter->grid);
	painter->sweep_guide = cut_guide(&painter->sweep, &painter->grid);
	for (int i = 0; i < 2 && face->hand_pixel; i++)
		painter->hand_guides[i] = cut_guide(&painter->hand[i], &painter->grid);
	for (int row = box.top; row < box.bottom; row++) {
		uint64_t tiles = tile_set_row(&canvas->marked, row)[word] & columns;

		if (tiles)
			paint_row(painter, row, tiles);
	}
}

/* Along a bar, and otherwise from the foot of the face to its top. */
static struct gradient gradient_of(const struct face *face)
{
	struct spot half = contour_half_size(&face->contour);
	float way = face->reversed && face->path != SWEEP_RADIAL ? -0.5F : 0.5F;
	struct spot slope = {0, -way / half.y};

	if (face->path == SWEEP_ACROSS)
		slope = (struct spot){way / half.x, 0};
	return (struct gradient){face->sweep_pixel, face->sweep_end_pixel, slope, 0.5F};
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
	};
	if (face->sweep_end_pixel)
		painter.gradient = gradient_of(face);
	if (face->hand_pixel)
		sweep_hand(face, painter.hand);
	if (face->picture)
		painter.picture = sprite_open(face->picture, canvas, face->center, 0);
	walk.box.top = walk.tile.row;
	for (int word = walk.box.left / 64; word * 64 < walk.box.right; word++)
		paint_word(&painter, walk.box, word);
	if (face->picture)
		sprite_close(&painter.picture);
}

void face_add(struct figures *figures, const struct face *face)
{
	static const struct figure_kind kind = {face_mark, face_paint, face_box};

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
