/* Colours, as 0xRRGGBBAA. */
#pragma once

#include <stdint.h>

#include "common/problem.h"

int color_parse(const char *text, uint32_t *color, struct problem *problem);

/* The names that color_parse() knows, one for each index from 0 until NULL. */
const char *color_name(size_t index);
