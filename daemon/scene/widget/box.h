/* A rectangle: a plate, a frame, or a veil over the whole screen. */
#pragma once

#include "daemon/scene/widget/type.h"

/* A percentage is of the shorter side of its space. */
struct box_widget {
	struct widget widget;
	struct placement placement;
	uint32_t color;
	uint32_t border_color;
	struct length radius;
	struct length border;

	/* How it lays out what is in it. */
	int layout; /* enum box_layout */
	struct length gap;
	struct length padding;
	int justify; /* enum text_justify */
};

extern const struct widget_type box_type;
