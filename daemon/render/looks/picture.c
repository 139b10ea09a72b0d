/* How a picture looks: which part of its image shows, and how large. */
#include <math.h>

#include "common/text.h"
#include "daemon/render/figures/bitmap.h"
#include "daemon/render/looks/look.h"
#include "daemon/scene/widget/picture.h"

/* An image this small that is at least doubled is taken for pixel art, or a QR code. */
#define SHARP_SIDE 256

static const struct picture_widget *picture_of(const struct placed *placed)
{
	return (const struct picture_widget *)placed->object;
}

static struct spot size_of(const struct image *image)
{
	return image ? (struct spot){(float)image->width, (float)image->height}
		     : (struct spot){1, 1};
}

static struct spot contained(struct spot image, struct spot room)
{
	float zoom = lesser(room.x / image.x, room.y / image.y);

	return (struct spot){image.x * zoom, image.y * zoom};
}

static struct spot in_whole_pixels(struct spot size)
{
	return (struct spot){greater(roundf(size.x), 1), greater(roundf(size.y), 1)};
}

static bool is_slideshow(const struct placed *placed)
{
	return text_is_pattern(picture_of(placed)->image);
}

/*
 * With `contain` the box closes in on the image, so that an anchor takes it into the corner. That
 * of a slideshow stays the same for all its slides; with no size given, it is the first one's.
 */
static void measure(struct sketch *sketch, struct placed *placed)
{
	const struct image *first =
		picture_playback(sketch->scene, picture_of(placed), placed->image).first;
	struct spot image = size_of(first);
	struct spot size =
		place_size(placed, (struct size){.width = {image.x}, .height = {image.y}});

	if (picture_of(placed)->fit == PICTURE_FIT_CONTAIN && first && !is_slideshow(placed) &&
	    placement_given(placed->placement, PLACEMENT_OPTION_SIZE))
		size = contained(image, size);
	placed->size = in_whole_pixels(size);
}

static struct box box_of(const struct placed *placed, struct spot image)
{
	struct box box = placed_box(placed);

	if (picture_of(placed)->fit != PICTURE_FIT_CONTAIN || !is_slideshow(placed))
		return box;

	struct spot size = in_whole_pixels(contained(image, placed->size));
	box.left += floorf((placed->size.x - size.x) / 2);
	box.top += floorf((placed->size.y - size.y) / 2);
	return (struct box){box.left, box.top, box.left + size.x, box.top + size.y};
}

/* A picture is scaled whole, so that it can move for nothing, unless it is far too large for that.
 */
static struct box window_on(const struct screen *screen, struct box box)
{
	struct box all = screen_box(screen);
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

/* A slide keeps its sprite from when it is coming until it has left. */
static struct bitmap_layer layer_of(struct sketch *sketch, const struct placed *placed,
				    struct still still, int64_t step)
{
	const struct picture_widget *picture = picture_of(placed);
	struct spot image = size_of(still.image);
	struct box box = box_of(placed, image);
	struct spot zoom = {box_size(box).x / image.x, box_size(box).y / image.y};
	struct box window = window_on(&sketch->scene->screen, box);
	struct spot size = box_size(window);

	if (!still.image || size.x <= 0 || size.y <= 0)
		return (struct bitmap_layer){0};
	if (picture->fit == PICTURE_FIT_COVER)
		zoom.x = zoom.y = greater(zoom.x, zoom.y);

	struct spot across =
		image_span(window.left, window.right, box_center(box).x, zoom.x, image.x);
	struct spot down =
		image_span(window.top, window.bottom, box_center(box).y, zoom.y, image.y);
	struct scaling scaling = {
		{across.x, down.x, across.y, down.y},
		int_max((int)lroundf(size.x * sketch->scale.x), 1),
		int_max((int)lroundf(size.y * sketch->scale.y), 1),
		.sharp = greater(image.x, image.y) <= SHARP_SIDE && lesser(zoom.x, zoom.y) >= 2,
	};
	if (widget_given(&picture->widget, PICTURE_OPTION_SMOOTH))
		scaling.sharp = !picture->smooth;

	struct sprite_source source = source_of(still.image);
	source.animation = still.image->animation;

	struct sprite *sprite = sprites_picture(sketch->sprites, placed->serial, (float)(step % 4),
						&source, &scaling);

	/* While a new image is being scaled, the sprite is still that of the old one. */
	bool current = sprite->content.source.serial == source.serial;
	return (struct bitmap_layer){sprite, box_center(window), current ? still.frame : 0};
}

static void add_figures(struct sketch *sketch, const struct placed *placed)
{
	struct playback now = picture_playback(sketch->scene, picture_of(placed), placed->image);
	struct bitmap_layer shown = layer_of(sketch, placed, now.shown, now.step);
	struct bitmap_layer leaving = layer_of(sketch, placed, now.leaving, now.step + 3);

	layer_of(sketch, placed, now.coming, now.step + 1);
	bitmap_add_mixed(sketch->figures, leaving, shown, (uint8_t)lround(now.mix * 255),
			 sketch->scale);
	if (!box_is_empty(box_common(placed_box(placed), screen_box(&sketch->scene->screen))))
		sketch_changes_at(sketch, now.next_change_ns);
}

static struct contour outline(const struct placed *placed)
{
	return contour_box(placed->size.x, placed->size.y, placed_unit(placed) / 8);
}

const struct look picture_look = {measure, add_figures, outline};
