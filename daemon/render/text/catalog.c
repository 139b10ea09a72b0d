#include "daemon/render/text/catalog.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include "common/array.h"
#include "common/text.h"

static const FcFontSet *installed;
static FcCharSet *covered; /* by any of them */

bool catalog_load(void)
{
	installed = pango.FcConfigGetFonts(NULL, FcSetSystem);
	covered = pango.FcCharSetCreate();
	for (int i = 0; covered && installed && i < installed->nfont; i++) {
		FcCharSet *set;

		if (pango.FcPatternGetCharSet(installed->fonts[i], FC_CHARSET, 0, &set) ==
		    FcResultMatch)
			pango.FcCharSetMerge(covered, set, NULL);
	}
	return installed && installed->nfont > 0;
}

struct family_search {
	struct nearest nearest;
	const char *family; /* the longest that the name begins with */
	size_t length;
};

static void offer_family(struct family_search *search, const char *family, bool suggest)
{
	const char *font = search->nearest.word;
	size_t length = strlen(family);

	if (suggest) {
		nearest_offer(&search->nearest, family);
	} else if (length > search->length && strncasecmp(font, family, length) == 0 &&
		   strchr(" ,", font[length])) {
		search->family = family;
		search->length = length;
	}
}

static void offer_families(struct family_search *search, bool suggest)
{
	static const char *const generic[] = {"sans", "sans-serif", "serif", "monospace"};
	FcChar8 *family;

	for (int i = 0; i < installed->nfont; i++)
		for (int name = 0; pango.FcPatternGetString(installed->fonts[i], FC_FAMILY, name,
							    &family) == FcResultMatch;
		     name++)
			offer_family(search, (const char *)family, suggest);
	for (size_t i = 0; i < ARRAY_LENGTH(generic); i++)
		offer_family(search, generic[i], suggest);
}

/* Pango alone would take the end of "Times New Roman" for a style, and accept any family. */
PangoFontDescription *catalog_describe(const char *font, struct problem *problem)
{
	struct family_search search = {.nearest.word = font[0] ? font : "sans-serif bold"};

	offer_families(&search, false);

	const char *style = search.nearest.word + search.length;
	PangoFontDescription *description =
		pango.pango_font_description_from_string(style + strspn(style, " ,"));
	PangoFontMask fields = pango.pango_font_description_get_set_fields(description);

	if (!(fields & (PANGO_FONT_MASK_FAMILY | PANGO_FONT_MASK_SIZE))) {
		pango.pango_font_description_set_family(description, search.family ? search.family
										   : "sans-serif");
		return description;
	}
	pango.pango_font_description_free(description);
	if (!(fields & PANGO_FONT_MASK_FAMILY)) {
		problem_set(problem, -EINVAL,
			    "the font '%s' ends in a size; give that as size=", font);
		return NULL;
	}
	offer_families(&search, true);
	problem_set(problem, -EINVAL,
		    "unknown font '%s'; the nearest is '%s'. 'fc-list : family' lists them; "
		    "restart oozed after installing one",
		    font, search.nearest.best ? search.nearest.best : "sans-serif");
	return NULL;
}

static bool needs_a_glyph(gunichar character)
{
	bool selects_a_variant = character >> 4 == 0xfe0 || character >> 12 == 0xe0;

	return pango.g_unichar_isgraph(character) && !pango.g_unichar_isspace(character) &&
	       !selects_a_variant;
}

static const char *package_for(gunichar character)
{
	static const struct {
		gunichar first;
		gunichar last;
		const char *package;
	} ranges[] = {
		{0x1100, 0x11ff, "fonts-noto-cjk"},
		{0x2600, 0x27bf, "fonts-noto-color-emoji"},
		{0x2e80, 0x9fff, "fonts-noto-cjk"},
		{0xac00, 0xd7ff, "fonts-noto-cjk"},
		{0xe000, 0xf8ff, "the font that it is private to"},
		{0xf900, 0xfaff, "fonts-noto-cjk"},
		{0xff00, 0xffef, "fonts-noto-cjk"},
		{0x1f000, 0x1faff, "fonts-noto-color-emoji"},
		{0x20000, 0x3ffff, "fonts-noto-cjk"},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(ranges); i++)
		if (character >= ranges[i].first && character <= ranges[i].last)
			return ranges[i].package;
	return "fonts-noto-core";
}

void catalog_check_coverage(const char *words, struct problem *warning)
{
	for (const char *next; *words; words = next) {
		gunichar character = pango.g_utf8_get_char(words);

		next = pango.g_utf8_find_next_char(words, NULL);
		if (needs_a_glyph(character) && !pango.FcCharSetHasChar(covered, character)) {
			problem_set(warning, 0,
				    "no font has '%.*s' (U+%04X); install %s, and restart oozed",
				    (int)(next - words), words, character, package_for(character));
			return;
		}
	}
}
