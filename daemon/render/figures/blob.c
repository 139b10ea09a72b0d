#include "daemon/render/figures/blob.h"

#include <assert.h>
#include <math.h>

struct blob {
	struct blob_look look;
	size_t count;
	struct blob_disc discs[];
};

/* The discs are worked on where they are round: on the screen with the squash undone. */
struct painter {
	struct canvas *canvas;
	const struct blob *blob;
	struct spot unsquash;
	struct coat coat;
	struct mask outer;
	struct mask inner;
	struct disc discs[DISCS_MAX];
	struct box boxes[DISCS_MAX];
};

static struct box disc_box(const struct blob *blob, size_t index)
{
	float reach = blob->discs[index].radius + blob->look.outline + 0.5F;

	return box_around(blob->discs[index].center, reach * blob->look.squash,
			  reach / blob->look.squash);
}

static struct box blob_bounds(const void *figure)
{
	const struct blob *blob = figure;
	struct box bounds = disc_box(blob, 0);

	for (size_t i = 1; i < blob->count; i++)
		bounds = box_union(bounds, disc_box(blob, i));
	return bounds;
}

static void mark_discs(struct canvas *canvas, const struct blob *blob)
{
	for (size_t i = 0; blob && i < blob->count; i++)
		canvas_mark(canvas, disc_box(blob, i));
}

static void blob_mark(struct canvas *canvas, const void *before, const void *after)
{
	mark_discs(canvas, before);
	mark_discs(canvas, after);
}

static struct falloff falloff_of(float radius)
{
	return (struct falloff){0.5F + radius / 2, 0.5F / radius};
}

/* The discs that reach a row of tiles. */
struct band {
	size_t count;
	struct band_disc {
		const struct disc *disc;
		float left; /* on the screen, where it touches the row */
		float right;
		float least_cover; /* of its body, in the column through its centre */
	} discs[DISCS_MAX];
};

static void paint_tile(struct painter *painter, const struct tile *tile, const struct band *band)
{
	struct canvas *canvas = painter->canvas;
	struct spot unsquash = painter->unsquash;
	float left = tile->centers.left * unsquash.x;
	float right = tile->centers.right * unsquash.x;
	struct disc near[DISCS_MAX];
	size_t count = 0;
	float least_cover = 0;

	for (const struct band_disc *in = band->discs; in < band->discs + band->count; in++) {
		float farthest = greater(in->disc->center.x - left, right - in->disc->center.x);

		near[count] = *in->disc;
		count += (size_t)((in->left < tile->centers.right) &
				  (in->right > tile->centers.left));
		least_cover = greater(least_cover, in->least_cover - in->disc->inner.slope *
									     farthest * farthest);
	}
	if (least_cover >= 1) {
		canvas_cover(canvas, tile, painter->coat.inner_pixel);
	} else if (count > 0) {
		struct grid grid = {left, tile->centers.top * unsquash.y,
				    canvas->pitch.x * unsquash.x, canvas->pitch.y * unsquash.y};

		canvas->kernels->discs(near, count, &grid, &painter->outer, &painter->inner);
		canvas->kernels->paint_coat(canvas_open(canvas, tile), &painter->coat);
	}
}

static void paint_row(struct painter *painter, int row)
{
	struct box box = canvas_tile(painter->canvas, 0, row).centers;
	float top = box.top * painter->unsquash.y;
	float bottom = box.bottom * painter->unsquash.y;
	float squash = painter->blob->look.squash;
	struct band band;

	band.count = 0;
	box.left = INFINITY;
	box.right = -INFINITY;
	for (size_t i = 0; i < painter->blob->count; i++) {
		const struct disc *disc = &painter->discs[i];

		if (painter->boxes[i].top > box.bottom || painter->boxes[i].bottom < box.top)
			continue;

		float nearest = greater(greater(top - disc->center.y, disc->center.y - bottom), 0);
		float farthest = greater(disc->center.y - top, bottom - disc->center.y);
		float reach =
			sqrtf(greater(disc->outer.peak / disc->outer.slope - nearest * nearest, 0));
		struct band_disc in = {disc, (disc->center.x - reach) * squash,
				       (disc->center.x + reach) * squash,
				       disc->inner.peak - disc->inner.slope * farthest * farthest};

		band.discs[band.count++] = in;
		box.left = lesser(box.left, in.left);
		box.right = greater(box.right, in.right);
	}
	for (struct canvas_walk walk = canvas_walk(painter->canvas, box); canvas_step(&walk);)
		paint_tile(painter, &walk.tile, &band);
}

static void blob_paint(struct canvas *canvas, const void *figure)
{
	const struct blob *blob = figure;
	struct box bounds = disc_box(blob, 0);
	struct painter painter;

	painter.canvas = canvas;
	painter.blob = blob;
	painter.unsquash = (struct spot){1 / blob->look.squash, blob->look.squash};
	painter.coat = (struct coat){&painter.outer, &painter.inner, blob->look.outline_pixel,
				     pixel_over(blob->look.body_pixel, blob->look.outline_pixel)};
	for (size_t i = 0; i < blob->count; i++) {
		struct blob_disc disc = blob->discs[i];

		painter.discs[i] = (struct disc){
			{disc.center.x * painter.unsquash.x, disc.center.y * painter.unsquash.y},
			falloff_of(disc.radius + blob->look.outline),
			falloff_of(disc.radius)};
		painter.boxes[i] = disc_box(blob, i);
		bounds = box_union(bounds, painter.boxes[i]);
	}

	struct tile_box tiles = canvas_walk(canvas, bounds).box;
	for (int row = tiles.top; row < tiles.bottom; row++)
		paint_row(&painter, row);
}

struct blob_disc *blob_add(struct figures *figures, struct blob_look look, size_t count)
{
	static const struct figure_kind kind = {blob_mark, blob_paint, blob_bounds};
	struct blob *blob =
		figures_add(figures, &kind, sizeof(*blob) + count * sizeof(struct blob_disc));

	assert(count > 0 && count <= DISCS_MAX);
	blob->look = look;
	blob->count = count;
	return blob->discs;
}
