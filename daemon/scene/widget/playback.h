/*
 * Which frame or slide a picture shows. That follows from the clock and from when it began to play,
 * so nothing ticks, and a picture that nobody draws costs nothing. It begins when it comes on show,
 * and again when it is given an image, `loop` or `each`.
 */
#pragma once

#include "daemon/scene/scene.h"
#include "protocol/options.h"

struct image;
struct picture_widget;

/* What a picture keeps for this module. */
struct player {
	bool moves; /* or it may: that is checked at the next chance */
	bool on;
	bool ended;
	int64_t since_ns;
	int64_t switch_ns; /* when time alone may next change `on` */
	uint64_t image_serial;
};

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

/* Notices when pictures come on show, and emits `picture.ended`. It has no objects of its own. */
extern const struct scene_kind playback_kind;

/* Call when a picture has been given these. */
void playback_take_options(struct scene *scene, struct picture_widget *picture,
			   const struct options *options);

/* `removed`, which may be NULL, stands in if the scene no longer has the picture's image. */
struct playback playback_of(const struct scene *scene, const struct picture_widget *picture,
			    const struct image *removed);
