/* What a request's `font` and words need of the installed fonts, whatever its noun. */
#pragma once

#include "daemon/core/client.h"

/*
 * Whether a batch must wait until the fonts are loaded, which this begins. A label in the default
 * font never waits, since a timer is worth more than its label.
 */
bool batch_awaits_fonts(struct services *services, const struct batch *batch);

/* Runs a handler, unless its font is not installed. Words that have no font add a `warning`. */
int fonts_guard(struct call *call, int (*handler)(struct call *call));
