/* What a timer's or a gauge's options come to, for its face and its caption alike. */
#pragma once

#include "daemon/render/looks/look.h"
#include "daemon/render/looks/palette.h"

static inline const struct palette *timer_palette(const struct placed *placed)
{
	return placed->options->classic || placed->options->plain ? &palette_classic
								  : &palette_default;
}

static inline bool timer_given(const struct placed *placed, enum timer_option which)
{
	return timer_options_given(placed->options, which);
}

/* The sweep is then a veil over the icon. A ring and a bar hold theirs unswept. */
static inline bool timer_sweeps_icon(const struct placed *placed)
{
	const struct timer_options *options = placed->options;

	return options->icon[0] && options->shape != SHAPE_RING && options->shape != SHAPE_BAR;
}

/* For its charges and its pulse: the colour of the sweep, unless that is a veil. */
static inline uint32_t timer_accent(const struct placed *placed)
{
	if (timer_sweeps_icon(placed) || !timer_given(placed, TIMER_OPTION_COLOR))
		return timer_palette(placed)->accent;
	return placed->options->color | 0xff;
}

/* Its middle is taken, by a goo or an icon, so its digits are in its caption. */
static inline bool timer_digits_stand_apart(const struct placed *placed)
{
	const struct timer_options *options = placed->options;

	return placed->under_goo ||
	       (options->icon[0] && !options->classic && options->shape != SHAPE_BAR);
}

/* An icon or an expired-label says that a cooldown is ready. A 0 would read as none left. */
static inline bool timer_shows_digits(const struct placed *placed)
{
	const struct timer_options *options = placed->options;
	bool labelled = options->expired_label[0] && !options->persist &&
			!timer_given(placed, TIMER_OPTION_DIGITS);

	return options->digits && (placed->view.remaining_ns > 0 || placed->view.counts_up ||
				   !(options->icon[0] || labelled));
}
