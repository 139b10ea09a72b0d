#include "daemon/render/looks/timer-caption.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "daemon/render/figures/bitmap.h"
#include "daemon/render/figures/face.h"
#include "daemon/render/figures/lettering.h"
#include "daemon/render/looks/timer-digits.h"
#include "daemon/render/looks/timer-style.h"
#include "daemon/render/text/glyphs.h"

#define PIPS_MAX 8

/* Few sizes are used, since each is a font to load. */
static int font_size(const struct placed *placed)
{
	static const int sizes[] = {10, 12, 14, 16, 20, 24, 28, 34, 42, 56, 72, 96, 128};
	float wanted = 0.14F * sqrtf(placed->size.x * placed->size.y);
	size_t index = 0;

	while (index + 1 < ARRAY_LENGTH(sizes) && (float)sizes[index + 1] <= wanted + 2)
		index++;
	return sizes[index];
}

/* Each row's height takes in the gap above it. */
struct rows {
	float em;
	float gap;
	float digits;
	float charges;
};

static struct rows rows_of(const struct placed *placed)
{
	const struct timer_options *options = placed->options;
	struct rows rows = {.em = (float)font_size(placed)};

	rows.gap = roundf(rows.em * 0.3F);
	if (timer_digits_stand_apart(placed) && options->digits)
		rows.digits = rows.gap + roundf(rows.em * 1.8F);
	if (options->charges > 1)
		rows.charges =
			rows.gap + roundf(rows.em * (options->charges > PIPS_MAX ? 1.3F : 0.7F));
	return rows;
}

/* The pill round a label's lines. */
static struct spot label_padding(float em)
{
	return (struct spot){roundf(em * 0.65F), roundf(em * 0.22F)};
}

static struct spot label_size(const struct placed *placed, float em)
{
	if (!placed->block)
		return (struct spot){0, 0};
	return (struct spot){placed->block->size.x + 2 * label_padding(em).x,
			     placed->block->size.y + 2 * label_padding(em).y};
}

/* Each size is a sprite of its own, since a crowd tries several in every frame. */
static struct sprite *set_label(struct sketch *sketch, const struct placed *placed, float em)
{
	struct spot area = box_size(placed->area);
	struct block_style style = {
		.em = em,
		.room = {greater(area.x - 2 * label_padding(em).x, em), greater(area.y / 2, em)},
		.justify = 0.5F,
		.color = COLOR_TEXT,
	};

	strncpy(style.font, placed->options->font, sizeof(style.font) - 1);

	struct sprite *label =
		sprites_words(sketch->sprites, placed->serial, em, style, placed->view.label);
	return label->serial ? label : NULL;
}

/* A caption would be larger than the timer, and no use to anyone. */
static bool too_small(const struct placed *placed)
{
	return placed->options->plain || greater(placed->size.x, placed->size.y) < 12;
}

void caption_measure(struct sketch *sketch, struct placed *placed)
{
	placed->block = NULL;
	placed->caption_size = (struct spot){0, 0};
	if (too_small(placed))
		return;

	struct rows rows = rows_of(placed);
	placed->caption_size.y = rows.digits + rows.charges;
	if (placed->view.label[0]) {
		placed->block = set_label(sketch, placed, rows.em);
		placed->caption_size.x = label_size(placed, rows.em).x;
		placed->caption_size.y += rows.gap + label_size(placed, rows.em).y;
	}
}

static void add_pill(struct sketch *sketch, const struct placed *placed, struct spot center,
		     struct spot size, float em)
{
	const struct palette *palette = timer_palette(placed);
	struct contour pill = contour_box(size.x, size.y, em * 0.8F);

	face_add_flat(sketch->figures, center, pill, pixel_from_color(palette->plate));
	face_add_flat(sketch->figures, center, contour_wall(pill, greater(roundf(em / 20), 1)),
		      pixel_from_color(palette->rim));
}

static void add_number(struct sketch *sketch, const struct placed *placed, struct spot center,
		       float height, const char *text)
{
	float digit = roundf(height * 0.6F);
	struct spot room = {glyphs_width(text) * digit, digit};

	add_pill(sketch, placed, center, (struct spot){room.x + height * 0.6F, height},
		 height * 0.63F);
	center.y = roundf(center.y - digit / 2) + digit / 2;

	/* The built-in typeface draws the star of a count of charges as a cross. */
	if (*text == '*')
		lettering_add(sketch->figures,
			      (struct lettering_look){center, digit,
						      .pixel = pixel_from_color(COLOR_TEXT)},
			      text);
	else
		digits_add_exactly(sketch, placed, center, room, false, text);
}

static void add_charges(struct sketch *sketch, const struct placed *placed, struct spot center,
			float height)
{
	const struct palette *palette = timer_palette(placed);
	int total = placed->options->charges;
	float pitch = lesser(height * 1.2F, placed->size.x / (float)total);
	struct contour pip = contour_ellipse(lesser(height, pitch), lesser(height, pitch));

	if (total > PIPS_MAX) {
		char text[16];
		snprintf(text, sizeof(text), "*%d", placed->view.charges);
		add_number(sketch, placed, center, height, text);
		return;
	}
	for (int i = 0; i < total; i++) {
		struct spot at = {center.x + pitch * ((float)i - (float)(total - 1) / 2), center.y};
		uint32_t color = i < placed->view.charges ? timer_accent(placed) : palette->track;

		face_add_flat(sketch->figures, at, pip, pixel_from_color(palette->plate));
		face_add_flat(sketch->figures, at, contour_inset(pip, greater(height * 0.16F, 1)),
			      pixel_from_color(color));
	}
}

static void add_label(struct sketch *sketch, const struct placed *placed, struct spot center,
		      float em)
{
	struct spot size = label_size(placed, em);
	float width = (float)sketch->scene->screen.width;

	if (placed->center.x >= 0 && placed->center.x <= width)
		center.x = between(center.x, size.x / 2, width - size.x / 2);
	center.y = roundf(center.y - size.y / 2) + size.y / 2;
	add_pill(sketch, placed, center, size, em);
	bitmap_add(sketch->figures, placed->block, center, sketch->scale);
}

void caption_add(struct sketch *sketch, const struct placed *placed)
{
	if (placed->caption_size.y == 0)
		return;

	struct rows rows = rows_of(placed);
	float screen_height = (float)sketch->scene->screen.height;
	float reach = placed->size.y / 2 + placed->caption_size.y;
	bool above = placed->anchor == ANCHOR_NONE && placed->center.y + reach > screen_height &&
		     placed->center.y <= screen_height && placed->center.y - reach >= 0;
	float way = above ? -1 : 1;
	float x = placed->center.x;
	float y = placed->center.y + way * (placed->size.y + rows.gap) / 2;

	if (rows.digits > 0 && (placed->under_goo || timer_shows_digits(placed)))
		add_number(sketch, placed, (struct spot){x, y + way * rows.digits / 2},
			   rows.digits - rows.gap, placed->view.text);
	y += way * rows.digits;
	if (rows.charges > 0)
		add_charges(sketch, placed, (struct spot){x, y + way * rows.charges / 2},
			    rows.charges - rows.gap);
	y += way * rows.charges;
	if (placed->block)
		add_label(
			sketch, placed,
			(struct spot){x, y + way * (rows.gap + label_size(placed, rows.em).y) / 2},
			rows.em);
}
