/* What stands under a timer: its digits if a goo is in their way, its charges, and its label. */
#pragma once

#include "daemon/render/looks/look.h"

/* Sets the timer's `label` and `caption_size`, from its `size`. */
void caption_measure(struct sketch *sketch, struct placed *placed);

void caption_add(struct sketch *sketch, const struct placed *placed);
