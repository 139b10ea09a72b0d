/* Between the options of a request and those that a timer keeps. */
#pragma once

#include "daemon/scene/timer/timer.h"

void timer_options_init(struct timer_options *kept);

/* Takes over those given. Of styles, only `plain` is known here. */
void timer_options_apply(struct timer_options *kept, const struct options *options);

/* Appends the fields that bring a fresh set to the same state. */
void timer_options_format(const struct timer_options *kept, struct buffer *buffer);

/* The `[style]` sections. All zeroes is empty; names and options are borrowed. */
struct styles {
	struct style *items;
	size_t count;
	size_t capacity;
};

void styles_finish(struct styles *styles);
void styles_define(struct styles *styles, const char *name, const struct options *options);

/* Fills `expanded` with the options, and with what their style adds to them. */
int styles_expand(const struct styles *styles, const struct options *options,
		  struct options *expanded, struct problem *problem);
