/* wob's own flags, on `gauge feed`. */
#pragma once

#include "client/ctl/arguments.h"

/* The words that they leave for the gauge's options. */
struct wob_flags {
	const char *timeout_ms;
	const char *max;
	const char *width;
	const char *height;
	const char *color;
	const char *background;
	const char *overflow_color;
	const char *vertical; /* anchors */
	const char *horizontal;

	char duration[32];
	char size[64];
	char place[32];
};

/* Takes them out of `argv`, which can then be parsed. Returns an exit status. */
int wob_flags_take(struct wob_flags *flags, char **argv);

/* Sets the options that they stand for, which borrow from `flags`. */
int wob_flags_apply(struct wob_flags *flags, struct options *options);
