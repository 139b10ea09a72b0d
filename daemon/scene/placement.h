/* Where an object lies. Any kind embeds this; the renderer's looks/place.h puts it on the screen.
 */
#pragma once

#include "daemon/scene/space.h"

struct placement {
	struct place at; /* those at one anchor of one space may line up */
	struct size size;
	char space[LIMIT_NAME_BYTES + 1]; /* empty for the screen's */
	char follow[LIMIT_NAME_BYTES +
		    1]; /* what it stays on, in place of `at`, while that exists */
	int z;
	bool hidden;
};

#define PLACE_CENTER                                                                               \
	{                                                                                          \
		ANCHOR_CENTER,                                                                     \
		{                                                                                  \
			{50, true},                                                                \
			{                                                                          \
				50, true                                                           \
			}                                                                          \
		}                                                                                  \
	}

struct space_point {
	double x;
	double y;
};

/* Where `at` is, in its space. On the screen itself, anchors keep inside the safe area. */
struct space_point placement_point(const struct scene *scene, const struct placement *placement);

/* A distance in its space. A percentage is of the shorter side. */
double placement_distance(const struct scene *scene, const struct placement *placement,
			  struct length length);
