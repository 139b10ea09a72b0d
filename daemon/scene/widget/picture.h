/* An image on the screen. It names the image, so it follows when that is set again. */
#pragma once

#include "daemon/scene/widget/type.h"

struct picture_widget {
	struct widget widget;
	struct placement placement;
	char image[LIMIT_NAME_BYTES + 1];
	int fit; /* enum picture_fit */
	bool smooth;
};

extern const struct widget_type picture_type;

/* NULL if that has been removed. */
static inline const struct image *picture_image(const struct scene *scene,
						const struct picture_widget *picture)
{
	return object_table_find(&images_of(scene)->table, picture->image);
}
