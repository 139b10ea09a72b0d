#include "daemon/render/text/typeset.h"

#include <string.h>

#include "daemon/log.h"
#include "daemon/render/text/capitals.h"
#include "daemon/render/text/fonts.h"

/* A clock would otherwise repeat its warning every second. */
static void warn_of_missing_fonts(const char *font, const char *words)
{
	static _Thread_local struct problem last;
	struct problem warning;

	fonts_check(font, words, &warning, &warning);
	if (!warning.message[0] || strcmp(warning.message, last.message) == 0)
		return;
	log_warning("%s", warning.message);
	last = warning;
}

struct block typeset(const struct block_style *style, const char *words, bool may_stamp)
{
	struct block block;

	if (!fonts_draw(style, words, may_stamp, &block))
		capitals_draw(style, words, &block);
	if (block.pixels)
		block_end(&block, style);
	warn_of_missing_fonts(style->font, words);
	return block;
}
