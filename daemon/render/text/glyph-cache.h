/*
 * cairo keeps the pixels of the last 16,384 glyphs that it drew, however large they are, and does
 * not say how much that is. This estimates it, for the memory budget. One thread at a time may
 * call.
 */
#pragma once

#include "daemon/render/text/block.h"

/* Charges for the glyphs of these words that are new. True if the cache must now be emptied. */
bool glyph_cache_charge(const struct block_style *style, const char *words);

/* Frees the glyphs of every font that Pango no longer holds. */
void glyph_cache_empty(void);
