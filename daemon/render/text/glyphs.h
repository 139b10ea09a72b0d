/*
 * The built-in typeface: digits, capitals and a little punctuation, drawn with a round pen. Digits
 * are all as wide, so that a countdown does not jiggle. Lengths are in heights of a digit.
 */
#pragma once

#include "daemon/render/raster/kernels.h"

#define GLYPH_PEN_RADIUS 0.075F
#define GLYPH_STROKES_MAX 96

struct glyph {
	float advance;
	size_t count;
	const struct stroke *strokes; /* from the top left of its cell */
};

/* Of the small letters it has only d, h and m, for units. What it lacks gives a box. */
const struct glyph *glyph_of(char character);

float glyphs_width(const char *text);

/* Spells UTF-8 in the face's capitals. `out` takes as many bytes as `text`. */
void glyphs_spell(char *out, const char *text);
