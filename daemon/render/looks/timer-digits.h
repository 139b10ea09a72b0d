/* A timer's digits, fitted to the room that they have. */
#pragma once

#include "daemon/render/figures/figures.h"

/*
 * They keep within `room`, or within `most` if they would be too small to read. Failing that,
 * 1:24:00 becomes 1h.
 */
void digits_add(struct figures *figures, struct spot center, struct spot room, struct spot most,
		bool outlined, const char *text);
