#include "daemon/output/layout.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "daemon/memory.h"

static int to_grid(struct length length, int square_pixels, int grid)
{
	double position = length_resolve(length, square_pixels) * grid / square_pixels;

	return (int)lround(fmin(fmax(position, 0), grid));
}

static pixman_box32_t resolve_crop(const struct output_settings *settings,
				   const struct screen *screen)
{
	if (!settings->cropped)
		return (pixman_box32_t){0, 0, screen->columns, screen->rows};

	pixman_box32_t box = {
		to_grid(settings->crop[0].x, screen->width, screen->columns),
		to_grid(settings->crop[0].y, screen->height, screen->rows),
		to_grid(settings->crop[1].x, screen->width, screen->columns),
		to_grid(settings->crop[1].y, screen->height, screen->rows),
	};
	return box.x1 < box.x2 && box.y1 < box.y2 ? box : (pixman_box32_t){0};
}

struct layout layout_make(const struct output_settings *settings, int width, int height)
{
	/* A monitor's lines are real, while the pixels along one are only timing. */
	int square = settings->aspect > 0 ? (int)fmax(1, round(height * settings->aspect)) : width;
	struct layout layout = {.rotate = settings->rotate, .width = width, .height = height};

	if (settings->rotate % 180 == 0)
		layout.screen = (struct screen){square, height, width, height, settings->safe_area};
	else
		layout.screen = (struct screen){height, square, height, width, settings->safe_area};
	layout.crop = resolve_crop(settings, &layout.screen);
	return layout;
}

bool layout_equal(const struct layout *a, const struct layout *b)
{
	return a->width == b->width && a->height == b->height && a->rotate == b->rotate &&
	       a->screen.width == b->screen.width && a->screen.height == b->screen.height &&
	       a->screen.safe_area == b->screen.safe_area && box_equal(a->crop, b->crop);
}

bool layout_is_empty(const struct layout *layout)
{
	return layout->crop.x2 == 0;
}

pixman_box32_t layout_find_cells(const struct layout *layout, const pixman_region32_t *region)
{
	int width = howmany(layout->screen.columns, LAYOUT_CELLS_A_SIDE);
	int height = howmany(layout->screen.rows, LAYOUT_CELLS_A_SIDE);
	pixman_box32_t crop = layout->crop;
	pixman_region32_t inside;

	pixman_region32_init_with_extents(&inside, &crop);
	pixman_region32_intersect(&inside, &inside, (pixman_region32_t *)region);
	pixman_box32_t box = *pixman_region32_extents(&inside);
	bool empty = !pixman_region32_not_empty(&inside);
	pixman_region32_fini(&inside);
	return empty ? (pixman_box32_t){0}
		     : (pixman_box32_t){box.x1 / width, box.y1 / height, howmany(box.x2, width),
					howmany(box.y2, height)};
}

pixman_box32_t layout_crop_to_cells(const struct layout *layout, pixman_box32_t cells)
{
	int width = howmany(layout->screen.columns, LAYOUT_CELLS_A_SIDE);
	int height = howmany(layout->screen.rows, LAYOUT_CELLS_A_SIDE);
	pixman_box32_t crop = layout->crop;
	pixman_box32_t box = {MAX(cells.x1 * width, crop.x1), MAX(cells.y1 * height, crop.y1),
			      MIN(cells.x2 * width, crop.x2), MIN(cells.y2 * height, crop.y2)};

	return box.x1 < box.x2 && box.y1 < box.y2 ? box : crop;
}

pixman_box32_t layout_turn_box(const struct layout *layout, pixman_box32_t box)
{
	int width = layout->width;
	int height = layout->height;

	switch (layout->rotate) {
	case 90:
		return (pixman_box32_t){width - box.y2, box.x1, width - box.y1, box.x2};
	case 180:
		return (pixman_box32_t){width - box.x2, height - box.y2, width - box.x1,
					height - box.y1};
	case 270:
		return (pixman_box32_t){box.y1, height - box.x2, box.y2, height - box.x1};
	default:
		return box;
	}
}

void layout_turn_region(const struct layout *layout, const pixman_region32_t *region,
			pixman_region32_t *turned)
{
	pixman_box32_t crop = layout->crop;
	int count;

	pixman_region32_init_with_extents(turned, &crop);
	pixman_region32_intersect(turned, turned, (pixman_region32_t *)region);
	const pixman_box32_t *upright = pixman_region32_rectangles(turned, &count);
	if (layout->rotate == 0 || count == 0)
		return;

	pixman_box32_t *boxes = memory_resize(NULL, (size_t)count, sizeof *boxes);
	for (int i = 0; i < count; i++)
		boxes[i] = layout_turn_box(layout, upright[i]);
	pixman_region32_fini(turned);
	pixman_region32_init_rects(turned, boxes, count);
	free(boxes);
}

ptrdiff_t layout_locate(const struct layout *layout, int stride, int x, int y, ptrdiff_t *step)
{
	ptrdiff_t row = stride;
	int from_right = layout->width - 1 - x;
	int from_bottom = layout->height - 1 - y;

	switch (layout->rotate) {
	case 90:
		*step = -row;
		return from_right * row + y;
	case 180:
		*step = -1;
		return from_bottom * row + from_right;
	case 270:
		*step = row;
		return x * row + from_bottom;
	default:
		*step = 1;
		return y * row + x;
	}
}
