/*
 * The colours of whatever was given none. Everything is light on a dark plate with a light rim:
 * the plate stands out from a bright picture, and the rim from a dark one.
 */
#pragma once

#include <stdint.h>

struct palette {
	uint32_t plate;
	uint32_t rim;
	uint32_t track;
	uint32_t sweep[2]; /* at its two ends */
	uint32_t warning[2];
	uint32_t accent;
};

#define COLOR_PLATE 0x0b1019ebU
#define COLOR_BUTTON 0x24344dffU
#define COLOR_PRESSED 0x3fd0dc66U
#define COLOR_RIM 0xffffff59U
#define COLOR_VEIL 0x05080fb3U
#define COLOR_WARNING_VEIL 0xc81405b3U
#define COLOR_TEXT 0xffffffffU
#define COLOR_TEXT_OUTLINE 0x0a0e16f2U

static const struct palette palette_default = {
	.plate = COLOR_PLATE,
	.rim = COLOR_RIM,
	.track = 0xffffff21,
	.sweep = {0x2f9bffff, 0x52f2c2ff},
	.warning = {0xff3d54ff, 0xffa438ff},
	.accent = 0x3fd0dcff,
};

static const struct palette palette_classic = {
	.plate = 0x10151fd9,
	.rim = 0xffffff66,
	.track = 0xffffff24,
	.sweep = {0x2b8cf2ff, 0x2b8cf2ff},
	.warning = {0xf0412fff, 0xf0412fff},
	.accent = 0x2b8cf2ff,
};
