#include "daemon/render/face.h"

#include <math.h>
#include <string.h>

#include "daemon/render/sweep.h"

enum cover {
	COVER_NONE,
	COVER_PART,
	COVER_ALL
};

struct painter {
	struct canvas *canvas;
	const struct face *face;
	struct cut sweep;
	struct cut hand[2]; /* the hand is what both share */
	uint32_t swept_pixel;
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

/* For a point with no negative coordinate; it grows with each of them. */
static float solid_distance(const struct contour *contour, float x, float y)
{
	x = x * contour->shrink.x - (contour->half_width - contour->radius);
	y = y * contour->shrink.y - (contour->half_height - contour->radius);
	return (x > 0 && y > 0 ? sqrtf(x * x + y * y) : greater(x, y)) - contour->radius;
}

static enum cover contour_cover(const struct contour *contour, struct box box)
{
	float nearest = solid_distance(contour, greater(greater(box.left, -box.right), 0),
				       greater(greater(box.top, -box.bottom), 0));
	float farthest = solid_distance(contour, greater(-box.left, box.right),
					greater(-box.top, box.bottom));

	if (nearest >= 0.5F || (contour->thickness > 0 && farthest <= -contour->thickness - 0.5F))
		return COVER_NONE;
	if (farthest <= -0.5F && (contour->thickness == 0 || nearest >= 0.5F - contour->thickness))
		return COVER_ALL;
	return COVER_PART;
}

static enum cover cut_cover(const struct cut *cut, struct box box)
{
	float least = 1;

	for (const struct half_plane *side = cut->sides; side < cut->sides + 2; side++) {
		float left = box.left * side->normal.x + side->offset;
		float right = box.right * side->normal.x + side->offset;
		float top = box.top * side->normal.y;
		float bottom = box.bottom * side->normal.y;

		if (greater(left, right) + greater(top, bottom) <= 0)
			return cut->inverted ? COVER_ALL : COVER_NONE;
		least = lesser(least, lesser(left, right) + lesser(top, bottom));
	}
	if (least < 1)
		return COVER_PART;
	return cut->inverted ? COVER_NONE : COVER_ALL;
}

/* A tile, and what is known so far of the face in it. */
struct patch {
	const struct tile *tile;
	struct grid grid;
	struct box box;           /* of the pixels' centres, from the face's centre */
	const struct mask *shape; /* exactly &mask_full if the tile is wholly inside */
};

static void paint_flat(const struct painter *painter, const struct patch *patch, uint32_t pixel)
{
	if (patch->shape == &mask_full)
		canvas_cover(painter->canvas, patch->tile, pixel);
	else if (pixel)
		canvas_paint(painter->canvas, patch->tile,
			     &(struct coat){patch->shape, patch->shape, pixel, pixel});
}

static void paint_sweep(const struct painter *painter, const struct patch *patch, uint32_t unswept,
			uint32_t swept)
{
	enum cover cover = swept == unswept ? COVER_NONE : cut_cover(&painter->sweep, patch->box);
	struct mask mask;

	if (cover != COVER_PART) {
		paint_flat(painter, patch, cover == COVER_ALL ? swept : unswept);
		return;
	}
	painter->canvas->kernels->cut(&painter->sweep, patch->grid, patch->shape, &mask);
	canvas_paint(painter->canvas, patch->tile,
		     &(struct coat){patch->shape, &mask, unswept, swept});
}

static void paint_picture(const struct painter *painter, struct patch patch)
{
	const struct face *face = painter->face;
	uint32_t image[TILE_AREA];
	struct mask silhouette;

	paint_flat(painter, &patch, face->background_pixel);
	if (!sprite_read_tile(face->picture, painter->canvas, face->center, patch.tile, image))
		return;
	if (!face->picture_hidden)
		canvas_paint_image(painter->canvas, patch.tile, image, patch.shape);
	if (!face->sweep_pixel)
		return;
	for (int i = 0; i < TILE_AREA; i++)
		silhouette.at[i] = patch.shape->at[i] * (float)(int)(image[i] >> 24) * (1.0F / 255);
	patch.shape = &silhouette;
	paint_sweep(painter, &patch, 0, face->sweep_pixel);
}

static void paint_hand(const struct painter *painter, struct patch patch)
{
	struct mask mask;

	if (cut_cover(&painter->hand[0], patch.box) == COVER_NONE ||
	    cut_cover(&painter->hand[1], patch.box) == COVER_NONE)
		return;
	painter->canvas->kernels->cut(&painter->hand[0], patch.grid, patch.shape, &mask);
	painter->canvas->kernels->cut(&painter->hand[1], patch.grid, &mask, &mask);
	patch.shape = &mask;
	paint_flat(painter, &patch, painter->face->hand_pixel);
}

static void paint_tile(const struct painter *painter, const struct tile *tile)
{
	const struct face *face = painter->face;
	struct grid grid = canvas_grid(painter->canvas, tile, face->center);
	struct patch patch = {tile,
			      grid,
			      {grid.x, grid.y, grid.x + (TILE_WIDTH - 1) * grid.step_x,
			       grid.y + (TILE_HEIGHT - 1) * grid.step_y},
			      &mask_full};
	enum cover cover = contour_cover(&face->contour, patch.box);
	struct mask shape;

	if (cover == COVER_NONE)
		return;
	if (cover == COVER_PART) {
		painter->canvas->kernels->contour(&face->contour, grid, &shape);
		patch.shape = &shape;
	}
	if (face->picture)
		paint_picture(painter, patch);
	else
		paint_sweep(painter, &patch, face->background_pixel, painter->swept_pixel);
	if (face->hand_pixel)
		paint_hand(painter, patch);
}

static void face_paint(struct canvas *canvas, const void *figure)
{
	const struct face *face = figure;
	struct canvas_walk walk = canvas_walk(canvas, face_box(face));

	if (!canvas_step(&walk))
		return;

	struct painter painter = {canvas, face, sweep_cut(face),
				  .swept_pixel =
					  pixel_over(face->sweep_pixel, face->background_pixel)};
	if (face->hand_pixel)
		sweep_hand(face, painter.hand);
	do
		paint_tile(&painter, &walk.tile);
	while (canvas_step(&walk));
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
