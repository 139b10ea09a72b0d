/* From Pango's glyphs to stamps. The caller has Pango to itself. */
#pragma once

#include "daemon/render/text/pango.h"
#include "daemon/render/text/stamps.h"

/*
 * Adds a line that begins at `pen`, in the screen's lengths from the top left of the block's paper.
 * False if it cannot be stamped: it has a glyph in colour, or too many, or there is no room.
 */
bool stamper_add_line(struct stamps *stamps, PangoLayoutLine *line, struct spot pen,
		      const struct block_style *style);
