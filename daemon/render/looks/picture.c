/* How a picture looks: which part of its image shows, and how large. */
#include <math.h>

#include "daemon/render/figures/bitmap.h"
#include "daemon/render/looks/look.h"
#include "daemon/scene/widget/picture.h"

/* An image this small that is at least doubled is taken for pixel art, or a QR code. */
#define SHARP_SIDE 256

static const struct picture_widget *picture_of(const struct placed *placed)
{
	return (const struct picture_widget *)placed->object;
}

static struct spot image_size(const struct placed *placed)
{
	const struct image *image = placed->image;

	return image ? (struct spot){(float)image->width, (float)image->height}
		     : (struct spot){1, 1};
}

/* With `contain` the box closes in on the image, so that an anchor takes it into the corner. */
static void measure(struct sketch *sketch, struct placed *placed)
{
	struct spot image = image_size(placed);
	struct spot size =
		place_size(placed, (struct size){.width = {image.x}, .height = {image.y}});

	if (picture_of(placed)->fit == PICTURE_FIT_CONTAIN && placed->image &&
	    placement_given(placed->placement, PLACEMENT_OPTION_SIZE)) {
		float zoom = lesser(size.x / image.x, size.y / image.y);

		size = (struct spot){image.x * zoom, image.y * zoom};
	}
	placed->size = (struct spot){greater(roundf(size.x), 1), greater(roundf(size.y), 1)};
}

/* A picture is scaled whole, so that it can move for nothing, unless it is far too large for that.
 */
static struct box window_on(const struct screen *screen, struct box box)
{
	struct box all = {0, 0, (float)screen->width, (float)screen->height};
	struct spot size = box_size(box);
	bool whole = size.x * size.y <= 2 * all.right * all.bottom && size.x <= 4 * all.right &&
		     size.y <= 4 * all.bottom;

	return whole ? box : box_common(box, all);
}

/* From `first` to `end` on the screen, in the image's pixels. Both have their middle at `middle`.
 */
static struct spot image_span(float first, float end, float middle, float zoom, float side)
{
	float from = between(side / 2 + (first - middle) / zoom, 0, side - 0.01F);

	return (struct spot){from, between(side / 2 + (end - middle) / zoom, from + 0.005F, side)};
}

static void add_figures(struct sketch *sketch, const struct placed *placed)
{
	const struct picture_widget *picture = picture_of(placed);
	struct spot image = image_size(placed);
	struct spot zoom = {placed->size.x / image.x, placed->size.y / image.y};
	struct box window = window_on(&sketch->scene->screen, placed_box(placed));
	struct spot size = box_size(window);

	if (size.x <= 0 || size.y <= 0)
		return;
	if (picture->fit == PICTURE_FIT_COVER)
		zoom.x = zoom.y = greater(zoom.x, zoom.y);

	struct spot across =
		image_span(window.left, window.right, placed->center.x, zoom.x, image.x);
	struct spot down = image_span(window.top, window.bottom, placed->center.y, zoom.y, image.y);
	struct scaling scaling = {
		{across.x, down.x, across.y, down.y},
		int_max((int)lroundf(size.x * sketch->scale.x), 1),
		int_max((int)lroundf(size.y * sketch->scale.y), 1),
		.sharp = greater(image.x, image.y) <= SHARP_SIDE && lesser(zoom.x, zoom.y) >= 2,
	};
	if (widget_given(&picture->widget, PICTURE_OPTION_SMOOTH))
		scaling.sharp = !picture->smooth;

	struct sprite_source source = source_of(placed->image);
	bitmap_add(sketch->figures,
		   sprites_picture(sketch->sprites, placed->serial, &source, &scaling),
		   box_center(window), sketch->scale);
}

static struct contour outline(const struct placed *placed)
{
	return contour_box(placed->size.x, placed->size.y, placed_unit(placed) / 8);
}

const struct look picture_look = {measure, add_figures, outline};
