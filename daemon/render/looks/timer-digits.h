/* A timer's digits, fitted to the room that they have. */
#pragma once

#include "daemon/render/looks/sketch.h"

/* `room` is their height, and the most that they may take across. In the timer's `font`, if given.
 */
void digits_add_exactly(struct sketch *sketch, const struct placed *placed, struct spot center,
			struct spot room, bool outlined, const char *text);

/*
 * They keep within `room`, or within `most` if they would be too small to read. Failing that,
 * 1:24:00 becomes 1h.
 */
void digits_add(struct sketch *sketch, const struct placed *placed, struct spot center,
		struct spot room, struct spot most, bool outlined, const char *text);
