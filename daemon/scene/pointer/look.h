/* How a pointer is drawn: the defaults, under its [pointer] section, under what clients set. */
#pragma once

#include "daemon/scene/pointer/goo.h"
#include "protocol/limit.h"
#include "protocol/options.h"

struct pointer_look {
	struct option_set given; /* the options that were chosen */
	struct goo_shape shape;
	double outline;
	uint32_t color;
	uint32_t outline_color;
	int64_t hide_after_ns; /* 0 for never */
	int64_t dwell_ns;      /* 0 for none */
	bool hidden;
	char space[LIMIT_NAME_BYTES + 1];
	char screen[LIMIT_NAME_BYTES + 1];
};

extern const struct pointer_look pointer_look_default;

/* Takes the options that were given. */
void pointer_look_set(struct pointer_look *look, const struct options *options);

/* Takes from `base` all that `look` was not given. */
void pointer_look_inherit(struct pointer_look *look, const struct pointer_look *base);
