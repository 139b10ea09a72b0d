/* Where an object lies, and when it shows. Any kind that is drawn embeds this. */
#pragma once

#include "daemon/scene/space.h"

/* Plain data. `space` is empty for the screen's. `follow` replaces `at` while it names something.
 */
struct placement {
	struct option_set given; /* the options that it keeps, and that were chosen */

	struct place at; /* those at one anchor of one space may line up */
	int align;       /* enum anchor: the point of the object that lies on a point */
	struct size size;
	char space[LIMIT_NAME_BYTES + 1];
	char screen[LIMIT_NAME_BYTES + 1];
	char follow[LIMIT_NAME_BYTES + 1];
	struct point offset; /* from what it follows */
	int z;
	char in[LIMIT_NAME_BYTES + 1]; /* a box, which then replaces all of those but the size */
	int order;
	int64_t glide_ns;

	bool hidden;
	double opacity;
	int64_t fade_ns;
	int64_t blink_ns;
	char timer[LIMIT_NAME_BYTES + 1];
	unsigned when;                     /* any of these must hold of that timer; 0 for always */
	char during[LIMIT_NAME_BYTES + 2]; /* a schedule's name, perhaps after a ! */

	int pressable; /* enum pressable */
	int modal;     /* enum modal */
};

static inline void lower_time(int64_t *first_ns, int64_t other_ns)
{
	if (other_ns < *first_ns)
		*first_ns = other_ns;
}

/* clang-format off */
#define PLACE_CENTER {ANCHOR_CENTER, {{50, true}, {50, true}}}
/* clang-format on */

void placement_init(struct placement *placement);

/* Takes over those given, from any table that begins with the options of placement. */
void placement_apply(struct placement *placement, const struct options *options);

/* Appends the fields that bring a fresh placement to the same state. */
void placement_format(const struct placement *placement, struct buffer *buffer);

static inline bool placement_given(const struct placement *placement, enum placement_option option)
{
	return option_set_has(placement->given, option);
}

/* Where `at` is, in its space. On the screen itself, anchors keep inside the safe area. */
struct space_point placement_point(const struct scene *scene, const struct placement *placement);

/* A distance in its space. A percentage is of the shorter side. */
double placement_distance(const struct scene *scene, const struct placement *placement,
			  struct length length);
