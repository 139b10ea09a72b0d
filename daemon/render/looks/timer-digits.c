#include "daemon/render/looks/timer-digits.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "daemon/render/figures/lettering.h"
#include "daemon/render/looks/palette.h"
#include "daemon/render/text/glyphs.h"

/* Heights, in pixels. */
#define LEGIBLE 7
#define SMALLEST 5 /* for a number that has been shortened */

/* Keeps the first number, and its unit. */
static void shorten(char *out, size_t size, const char *text)
{
	int length = (int)strspn(text, "0123456789");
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

void digits_add(struct figures *figures, struct spot center, struct spot room, struct spot most,
		bool outlined, const char *text)
{
	char shorter[32];
	float height = height_for(text, room, most);

	if (height < LEGIBLE - 1) {
		shorten(shorter, sizeof(shorter), text);
		text = shorter;
		height = height_for(text, room, most);
	}
	if (height < SMALLEST)
		return;

	/* Small digits are legible only if their tops and feet lie on whole pixels. */
	center.y = roundf(center.y - height / 2) + height / 2;
	lettering_add(figures,
		      (struct lettering_look){center, height,
					      outlined ? greater(height * 0.055F, 1.1F) : 0,
					      pixel_from_color(COLOR_TEXT),
					      outlined ? pixel_from_color(COLOR_TEXT_OUTLINE) : 0},
		      text);
}
