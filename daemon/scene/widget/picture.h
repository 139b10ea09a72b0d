/*
 * An image on the screen. It names the image, so it follows when that is set again. Which frame or
 * slide it shows follows from the clock and from when it began to play, so nothing ticks.
 */
#pragma once

#include "daemon/scene/widget/type.h"

/* playback.c keeps this up to date. */
struct player {
	bool moves; /* or it may: that is checked at the next chance */
	bool on;
	bool ended;
	int64_t since_ns;
	int64_t switch_ns; /* when time alone may next change `on` */
	uint64_t image_serial;
};

struct picture_widget {
	struct widget widget;
	struct placement placement;
	char image[LIMIT_NAME_BYTES + 1];
	int fit; /* enum picture_fit */
	bool smooth;
	bool loop;
	int64_t each_ns;
	struct player player;
};

extern const struct widget_type picture_type;

struct still {
	const struct image *image; /* NULL for none */
	int frame;
};

struct playback {
	const struct image *first; /* of its slides, or its only image */
	struct still shown;
	struct still leaving; /* during a cross-fade */
	struct still coming;  /* the next slide, to get it ready */
	double mix;           /* from 0 to 1, as `shown` takes the place of `leaving` */
	int64_t step;         /* how many slides have been shown before this one */

	int position; /* its frame, or its slide, from 0 */
	int count;
	int64_t next_change_ns;
	int64_t end_ns; /* NEVER if it loops for ever, or is a still */
};

/* Call when a picture has been given these. `image`, `loop` and `each` start it again. */
void picture_take_options(struct scene *scene, struct picture_widget *picture,
			  const struct options *options);

/* `removed`, which may be NULL, stands in if the scene no longer has the picture's image. */
struct playback picture_playback(const struct scene *scene, const struct picture_widget *picture,
				 const struct image *removed);

/* Of a slideshow, the present slide. NULL if that has been removed. */
static inline const struct image *picture_image(const struct scene *scene,
						const struct picture_widget *picture)
{
	return picture_playback(scene, picture, NULL).shown.image;
}
