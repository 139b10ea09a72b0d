/* An image on the screen. It names the image, so it follows when that is set again. */
#pragma once

#include "daemon/scene/widget/playback.h"
#include "daemon/scene/widget/type.h"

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

/* Of a slideshow, the present slide. NULL if that has been removed. */
static inline const struct image *picture_image(const struct scene *scene,
						const struct picture_widget *picture)
{
	return playback_of(scene, picture, NULL).shown.image;
}
