/* A value out of a maximum, drawn as a timer that stands still. */
#pragma once

#include "daemon/scene/widget/type.h"

struct gauge_widget {
	struct widget widget;
	struct timer_options options; /* only its placement and its looks */
	double value;
	double max;
	uint32_t overflow_color;
};

extern const struct widget_type gauge_type;

/* The timer that it looks like at this value. */
struct timer_view gauge_view(const struct gauge_widget *gauge, double value);
