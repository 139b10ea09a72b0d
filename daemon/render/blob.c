#include "daemon/render/blob.h"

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

static void paint_tile(struct painter *painter, const struct tile *tile, const struct disc *discs,
		       size_t count)
{
	struct spot unsquash = painter->unsquash;
	struct box box = {tile->centers.left * unsquash.x, tile->centers.top * unsquash.y,
			  tile->centers.right * unsquash.x, tile->centers.bottom * unsquash.y};
	struct spot middle = {(box.left + box.right) / 2, (box.top + box.bottom) / 2};
	struct spot half = {box.right - middle.x, box.bottom - middle.y};
	struct disc near[DISCS_MAX];
	size_t near_count = 0;
	float least_cover = 0;

	for (const struct disc *disc = discs; disc < discs + count; disc++) {
		float dx = fabsf(disc->center.x - middle.x);
		float dy = fabsf(disc->center.y - middle.y);
		float near_x = dx - lesser(dx, half.x);
		float near_y = dy - lesser(dy, half.y);
		float farthest = (dx + half.x) * (dx + half.x) + (dy + half.y) * (dy + half.y);

		near[near_count] = *disc;
		near_count +=
			disc->outer.slope * (near_x * near_x + near_y * near_y) < disc->outer.peak;
		least_cover = greater(least_cover, disc->inner.peak - disc->inner.slope * farthest);
	}
	if (least_cover >= 1) {
		canvas_cover(painter->canvas, tile, painter->coat.inner_pixel);
	} else if (near_count > 0) {
		struct grid grid = {box.left, box.top, painter->canvas->pitch.x * unsquash.x,
				    painter->canvas->pitch.y * unsquash.y};
		painter->canvas->kernels->discs(near, near_count, &grid, &painter->outer,
						&painter->inner);
		painter->canvas->kernels->paint_coat(canvas_open(painter->canvas, tile),
						     &painter->coat);
	}
}

static void paint_row(struct painter *painter, int row)
{
	struct box band = canvas_tile(painter->canvas, 0, row).centers;
	struct disc discs[DISCS_MAX];
	size_t count = 0;

	band.left = INFINITY;
	band.right = -INFINITY;
	for (size_t i = 0; i < painter->blob->count; i++) {
		const struct box *box = &painter->boxes[i];

		if (box->top > band.bottom || box->bottom < band.top)
			continue;
		discs[count++] = painter->discs[i];
		band.left = lesser(band.left, box->left);
		band.right = greater(band.right, box->right);
	}
	for (struct canvas_walk walk = canvas_walk(painter->canvas, band); canvas_step(&walk);)
		paint_tile(painter, &walk.tile, discs, count);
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
	static const struct figure_kind kind = {blob_mark, blob_paint};
	struct blob *blob =
		figures_add(figures, &kind, sizeof(*blob) + count * sizeof(struct blob_disc));

	assert(count > 0 && count <= DISCS_MAX);
	blob->look = look;
	blob->count = count;
	return blob->discs;
}
