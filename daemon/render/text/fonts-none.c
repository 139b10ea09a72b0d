/* In a build without Pango, all words are set in the built-in capitals. */
#include "daemon/render/text/fonts.h"

void fonts_load(void)
{
}

bool fonts_are_loaded(void)
{
	return true;
}

int fonts_configure(const char *paths, struct problem *problem)
{
	return 0;
}

uint32_t fonts_generation(void)
{
	return 0;
}

int fonts_check(const char *font, const char *words, struct problem *problem,
		struct problem *warning)
{
	bool beyond_latin_1 = false;

	for (; *words; words++)
		beyond_latin_1 |= (unsigned char)*words > 0xc3;
	warning->message[0] = '\0';
	if (font[0] || beyond_latin_1)
		problem_set(warning, 0,
			    "oozed was built without fonts, and has only Latin capitals");
	return 0;
}

bool fonts_draw(const struct block_style *style, const char *words, bool may_stamp,
		struct block *block)
{
	return false;
}
