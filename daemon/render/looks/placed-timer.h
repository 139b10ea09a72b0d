/* A timer that is on show, on its way from the scene to figures. Lengths are the screen's. */
#pragma once

#include "daemon/render/looks/sketch.h"
#include "daemon/scene/timer/timer.h"

/* The colours that a timer has unless it is given others. */
#define COLOR_PLATE 0x10151fd9U
#define COLOR_RIM 0xffffff66U
#define COLOR_TRACK 0xffffff24U
#define COLOR_SWEEP 0x2b8cf2ffU
#define COLOR_VEIL 0x05080fb3U
#define COLOR_WARNING 0xf0412fffU
#define COLOR_WARNING_VEIL 0xc81405b3U
#define COLOR_TEXT 0xffffffffU
#define COLOR_TEXT_OUTLINE 0x0a0e16f2U

struct placed_timer {
	const struct timer *timer;
	struct timer_view view;
	enum anchor anchor; /* ANCHOR_NONE if `center` is already known */
	struct box area;    /* that an anchor keeps it inside */
	struct spot center;
	struct spot size;
	bool under_goo;

	struct sprite *label;     /* NULL for none, or for the built-in capitals */
	struct spot label_size;   /* of its plate */
	struct spot caption_size; /* with the gap above it */
};

static inline float placed_unit(const struct placed_timer *placed)
{
	return lesser(placed->size.x, placed->size.y);
}

static inline uint32_t placed_color(const struct placed_timer *placed, enum timer_option which,
				    uint32_t given, uint32_t otherwise)
{
	return timer_options_given(&placed->timer->options, which) ? given : otherwise;
}

/* For its charges and its pulse: the colour of the sweep, unless that is a veil over an icon. */
static inline uint32_t placed_accent(const struct placed_timer *placed)
{
	const struct timer_options *options = &placed->timer->options;

	if (options->icon[0] && options->shape != SHAPE_RING && options->shape != SHAPE_BAR)
		return COLOR_SWEEP;
	return placed_color(placed, TIMER_OPTION_COLOR, options->color, COLOR_SWEEP) | 0xff;
}

/* Sets the centres of timers that share an anchor and an area, and shrinks a crowd to fit. */
void timers_line_up(struct sketch *sketch, struct placed_timer *timers, size_t count);

void timer_add_figures(struct sketch *sketch, const struct placed_timer *placed);
