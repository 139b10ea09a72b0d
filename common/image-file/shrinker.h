/* Shrinks a picture row by row. Each new pixel is the average of the area that it covers. */
#pragma once

#include "common/image-file/pixels.h"

struct shrinker {
	int width; /* of the source */
	int height;
	int y; /* of the source's next row */
	const struct image_file *out;
	float *line; /* that row at the new width, premultiplied */
	float *sums; /* the row of `out` that is not yet complete */
};

/* `out` must be no larger than the source, and have pixels by the first row. False without memory.
 */
bool shrinker_init(struct shrinker *shrinker, int width, int height, const struct image_file *out);
void shrinker_finish(struct shrinker *shrinker);

/* True after the last row. The next row then begins the picture again. */
bool shrinker_put(struct shrinker *shrinker, const uint8_t *row);
