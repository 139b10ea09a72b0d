#include "daemon/render/text/catalog.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/array.h"
#include "common/text.h"
#include "daemon/memory.h"

#define NOTO_SANS "Noto Sans "

static const FcFontSet *sets[2]; /* the system's fonts, and the configuration's */
static FcCharSet *covered;       /* by any of them */

/* NULL after the last. */
static FcPattern *font_at(int index)
{
	for (size_t i = 0; i < ARRAY_LENGTH(sets); i++) {
		if (sets[i] && index < sets[i]->nfont)
			return sets[i]->fonts[index];
		index -= sets[i] ? sets[i]->nfont : 0;
	}
	return NULL;
}

static const char *family_of(const FcPattern *pattern, int index)
{
	FcChar8 *family = NULL;

	return pango.FcPatternGetString(pattern, FC_FAMILY, index, &family) == FcResultMatch
		       ? (const char *)family
		       : NULL;
}

static int add_paths(FcConfig *config, const char *paths, struct problem *problem)
{
	int error = 0;

	for (size_t length; (length = strcspn(paths, "\n")) > 0; paths += length + 1) {
		char path[PATH_MAX];
		struct stat status;

		snprintf(path, sizeof(path), "%.*s", (int)length, paths);
		if (stat(path, &status) < 0 || access(path, R_OK) < 0)
			error = problem_set(problem, -EINVAL, "cannot read %s: %s", path,
					    strerror(errno));
		else if (S_ISDIR(status.st_mode))
			pango.FcConfigAppFontAddDir(config, (FcChar8 *)path);
		else if (!S_ISREG(status.st_mode) ||
			 !pango.FcConfigAppFontAddFile(config, (FcChar8 *)path))
			error = problem_set(problem, -EINVAL, "%s is not a font", path);
	}
	return error;
}

int catalog_scan(const char *paths, FcConfig **config, struct problem *problem)
{
	*config = memory_check(pango.FcInitLoadConfigAndFonts());
	return add_paths(*config, paths, problem);
}

void catalog_load(FcConfig *config)
{
	pango.FcConfigSetCurrent(config);
	sets[0] = pango.FcConfigGetFonts(config, FcSetSystem);
	sets[1] = pango.FcConfigGetFonts(config, FcSetApplication);
	pango.FcConfigDestroy(config);
	if (covered)
		pango.FcCharSetDestroy(covered);
	covered = memory_check(pango.FcCharSetCreate());
	for (int i = 0; font_at(i); i++) {
		FcCharSet *set;

		if (pango.FcPatternGetCharSet(font_at(i), FC_CHARSET, 0, &set) == FcResultMatch)
			pango.FcCharSetMerge(covered, set, NULL);
	}
}

bool catalog_is_empty(void)
{
	return !font_at(0);
}

static void add_fallback(FcPattern *pattern, const char *family)
{
	pango.FcPatternAddWeak(pattern, FC_FAMILY,
			       (FcValue){FcTypeString, .u.s = (const FcChar8 *)family}, FcTrue);
}

/*
 * fontconfig's own lists put the Free fonts, which have a little of every script, before Noto's,
 * which are each made for one. The first family is the one that was asked for.
 */
void catalog_order_fallbacks(FcPattern *pattern, void *data)
{
	static const char *const last_resorts[] = {"FreeSans", "FreeSerif", "FreeMono"};

	for (size_t i = 0; i < ARRAY_LENGTH(last_resorts); i++)
		for (int at = 1; family_of(pattern, at); at++)
			if (text_equal(family_of(pattern, at), last_resorts[i]))
				pango.FcPatternRemove(pattern, FC_FAMILY, at--);
	for (int i = 0; font_at(i); i++) {
		const char *family = family_of(font_at(i), 0);

		if (family && strncmp(family, NOTO_SANS, strlen(NOTO_SANS)) == 0)
			add_fallback(pattern, family);
	}
	for (size_t i = 0; i < ARRAY_LENGTH(last_resorts); i++)
		add_fallback(pattern, last_resorts[i]);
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

	for (int i = 0; font_at(i); i++)
		for (int name = 0; family_of(font_at(i), name); name++)
			offer_family(search, family_of(font_at(i), name), suggest);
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
		    "run 'oozectl reload' after installing one",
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
			problem_set(
				warning, 0,
				"no font has '%.*s' (U+%04X); install %s, and run 'oozectl reload'",
				(int)(next - words), words, character, package_for(character));
			return;
		}
	}
}
