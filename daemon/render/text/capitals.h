/* Words in the built-in typeface, for a machine with no font. */
#pragma once

#include "daemon/render/text/block.h"

/* As fonts_draw(). */
void capitals_draw(const struct block_style *style, const char *words, struct block *block);
