#include "daemon/render/looks/timer-digits.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "daemon/render/figures/bitmap.h"
#include "daemon/render/figures/lettering.h"
#include "daemon/render/looks/palette.h"
#include "daemon/render/text/glyphs.h"

/* Heights, in pixels. */
#define LEGIBLE 7
#define SMALLEST 5 /* for a number that has been shortened */

/* For digits in a font. The variants are apart from a label's, which are sizes. */
#define DIGIT_HEIGHT_EMS 0.72F
#define TRIAL_EM 64
#define TRIAL_VARIANT (-1)
#define DIGITS_VARIANT (-2)

/* Keeps the first number, and its unit. */
static void shorten(char *out, size_t size, const char *text)
{
	if (strncmp(text, "00:", 3) == 0)
		text += 3;

	int length = (int)strspn(text, "+0123456789");
	const char *unit = "";

	if (text[length] == 'd')
		unit = "d";
	else if (text[length] == ':')
		unit = strchr(text + length + 1, ':') ? "h" : "m";
	snprintf(out, size, "%.*s%s", length, text, unit);
}

/* Digits that would be too small may grow past their room, as far as `most`. */
static float height_for(const char *text, struct spot room, struct spot most)
{
	float width = greater(glyphs_width(text), 1);
	float height = roundf(lesser(room.y, room.x / width));

	return height >= LEGIBLE ? height : floorf(lesser(lesser(most.x / width, most.y), LEGIBLE));
}

/*
 * They are fitted by a row of zeroes, so that their size does not change as they count. NULL until
 * the font is ready.
 */
static struct sprite *set_in_font(struct sketch *sketch, const struct placed *placed,
				  struct spot room, float outline, const char *text)
{
	struct block_style style = {TRIAL_EM, {8192, 8192}, .color = COLOR_TEXT};
	char zeroes[32];

	strncpy(style.font, placed->options->font, sizeof(style.font) - 1);
	snprintf(zeroes, sizeof(zeroes), "%s", text);
	for (char *digit = zeroes; (digit = strpbrk(digit, "123456789"));)
		*digit = '0';

	struct sprite *trial =
		sprites_words(sketch->sprites, placed->serial, TRIAL_VARIANT, style, zeroes);
	if (trial->size.x <= 0)
		return NULL;
	style.em = between(
		floorf(lesser(room.y / DIGIT_HEIGHT_EMS, room.x * TRIAL_EM / trial->size.x)), 1,
		2048);
	style.outline = outline;
	style.outline_color = outline > 0 ? COLOR_TEXT_OUTLINE : 0;

	struct sprite *digits =
		sprites_words(sketch->sprites, placed->serial, DIGITS_VARIANT, style, text);
	return digits->serial ? digits : NULL;
}

void digits_add_exactly(struct sketch *sketch, const struct placed *placed, struct spot center,
			struct spot room, bool outlined, const char *text)
{
	float height = room.y;
	float outline = outlined ? greater(height * 0.055F, 1.1F) : 0;
	struct sprite *digits = placed->options->font[0] ? set_in_font(sketch, placed, room,
								       lesser(outline, 128), text)
							 : NULL;

	/* Small digits are legible only if their tops and feet lie on whole pixels. */
	center.y = roundf(center.y - height / 2) + height / 2;
	if (digits)
		bitmap_add(sketch->figures, digits, center, sketch->scale);
	else
		lettering_add(sketch->figures,
			      (struct lettering_look){
				      center, height, outline, pixel_from_color(COLOR_TEXT),
				      outlined ? pixel_from_color(COLOR_TEXT_OUTLINE) : 0},
			      text);
}

void digits_add(struct sketch *sketch, const struct placed *placed, struct spot center,
		struct spot room, struct spot most, bool outlined, const char *text)
{
	char shorter[32];
	float height = height_for(text, room, most);

	if (height < LEGIBLE - 1) {
		shorten(shorter, sizeof(shorter), text);
		text = shorter;
		height = height_for(text, room, most);
	}
	if (height >= SMALLEST)
		digits_add_exactly(
			sketch, placed, center,
			(struct spot){greater(room.x, glyphs_width(text) * height), height},
			outlined, text);
}
