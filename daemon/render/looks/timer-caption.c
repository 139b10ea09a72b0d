#include "daemon/render/looks/timer-caption.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "daemon/render/figures/face.h"
#include "daemon/render/figures/glyphs.h"
#include "daemon/render/figures/lettering.h"

#define PIPS_MAX 8
#define LABEL_RETRY_NS (20 * NS_PER_MS)
#define CAPITAL_HEIGHT 0.75F /* of the em */
#define LINE_PITCH 1.33F

/* Few sizes are used, since each is a font to load. */
static int font_size(const struct placed_timer *placed)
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

static struct rows rows_of(const struct placed_timer *placed)
{
	const struct timer_options *options = &placed->timer->options;
	struct rows rows = {.em = (float)font_size(placed)};

	rows.gap = roundf(rows.em * 0.3F);
	if (placed->under_goo && options->digits)
		rows.digits = rows.gap + roundf(rows.em * 1.8F);
	if (options->charges > 1)
		rows.charges =
			rows.gap + roundf(rows.em * (options->charges > PIPS_MAX ? 1.3F : 0.7F));
	return rows;
}

/* Spells the next line in the built-in capitals, and says whether there was one. */
static bool next_line(const char **text, char line[LIMIT_LABEL_BYTES + 1])
{
	size_t length = strcspn(*text, "\n");

	if (!**text)
		return false;
	glyphs_spell(line, *text, length);
	*text += length + ((*text)[length] != '\0');
	return true;
}

/* In ems. */
static struct spot capitals_size(const char *text)
{
	char line[LIMIT_LABEL_BYTES + 1];
	struct spot size = {0, 0.3F};

	while (next_line(&text, line)) {
		size.x = greater(size.x, glyphs_width(line) * CAPITAL_HEIGHT + 0.3F);
		size.y += LINE_PITCH;
	}
	return size;
}

static struct spot measure_label(struct sketch *sketch, struct placed_timer *placed, float em)
{
	struct spot limit = {greater(placed->area.right - placed->area.left - em, em),
			     greater((placed->area.bottom - placed->area.top) / 2, em)};
	struct sprite *label =
		sprites_label(sketch->sprites, placed->view.label, (int)em, limit, sketch->scale);
	struct spot size = label->size;

	if (label->pending) {
		sketch_changes_at(sketch, sketch->scene->now_ns + LABEL_RETRY_NS);
		return (struct spot){0, 0};
	}
	if (size.x > 0) {
		placed->label = label;
	} else {
		size = capitals_size(placed->view.label);
		float zoom = lesser(em, lesser(limit.x / size.x, limit.y / size.y));
		size = (struct spot){size.x * zoom, size.y * zoom};
	}
	return (struct spot){size.x + em, size.y};
}

/* A caption would be larger than the timer, and no use to anyone. */
static bool too_small(const struct placed_timer *placed)
{
	return placed->timer->options.plain || greater(placed->size.x, placed->size.y) < 12;
}

void caption_measure(struct sketch *sketch, struct placed_timer *placed)
{
	placed->label = NULL;
	placed->label_size = placed->caption_size = (struct spot){0, 0};
	if (too_small(placed))
		return;

	struct rows rows = rows_of(placed);
	placed->caption_size.y = rows.digits + rows.charges;
	if (placed->view.label[0]) {
		placed->label_size = measure_label(sketch, placed, rows.em);
		placed->caption_size.x = placed->label_size.x;
		placed->caption_size.y += rows.gap + placed->label_size.y;
	}
}

static void add_pill(struct sketch *sketch, struct spot center, struct spot size, float em,
		     struct sprite *picture)
{
	struct contour pill = contour_box(size.x, size.y, em * 0.8F);

	face_add(sketch->figures,
		 &(struct face){center, pill, pixel_from_color(COLOR_PLATE), .picture = picture});
	face_add_flat(sketch->figures, center, contour_wall(pill, greater(roundf(em / 20), 1)),
		      pixel_from_color(COLOR_RIM));
}

static void add_line(struct sketch *sketch, struct spot center, float height, const char *text)
{
	lettering_add(
		sketch->figures,
		(struct lettering_look){center, height, .pixel = pixel_from_color(COLOR_TEXT)},
		text);
}

static void add_number(struct sketch *sketch, struct spot center, float height, const char *text)
{
	float digit = roundf(height * 0.6F);

	add_pill(sketch, center, (struct spot){glyphs_width(text) * digit + height * 0.6F, height},
		 height * 0.63F, NULL);
	center.y = roundf(center.y - digit / 2) + digit / 2;
	add_line(sketch, center, digit, text);
}

static void add_charges(struct sketch *sketch, const struct placed_timer *placed,
			struct spot center, float height)
{
	int total = placed->timer->options.charges;
	float pitch = lesser(height * 1.2F, placed->size.x / (float)total);
	struct contour pip = contour_ellipse(lesser(height, pitch), lesser(height, pitch));

	if (total > PIPS_MAX) {
		char text[16];
		snprintf(text, sizeof(text), "*%d", placed->view.charges);
		add_number(sketch, center, height, text);
		return;
	}
	for (int i = 0; i < total; i++) {
		struct spot at = {center.x + pitch * ((float)i - (float)(total - 1) / 2), center.y};
		uint32_t color = i < placed->view.charges ? placed_accent(placed) : COLOR_TRACK;

		face_add_flat(sketch->figures, at, pip, pixel_from_color(COLOR_PLATE));
		face_add_flat(sketch->figures, at, contour_inset(pip, greater(height * 0.16F, 1)),
			      pixel_from_color(color));
	}
}

static void add_capitals(struct sketch *sketch, const struct placed_timer *placed,
			 struct spot center)
{
	const char *text = placed->view.label;
	float em = placed->label_size.y / capitals_size(text).y;
	char line[LIMIT_LABEL_BYTES + 1];

	center.y += (0.3F + LINE_PITCH) * em / 2 - placed->label_size.y / 2;
	while (next_line(&text, line)) {
		add_line(sketch, center, em * CAPITAL_HEIGHT, line);
		center.y += LINE_PITCH * em;
	}
}

static void add_label(struct sketch *sketch, const struct placed_timer *placed, struct spot center,
		      float em)
{
	struct spot size = placed->label_size;
	float width = (float)sketch->scene->screen.width;

	if (placed->center.x >= 0 && placed->center.x <= width)
		center.x = between(center.x, size.x / 2, width - size.x / 2);
	center.y = roundf(center.y - size.y / 2) + size.y / 2;
	add_pill(sketch, center, size, em, placed->label);
	if (!placed->label)
		add_capitals(sketch, placed, center);
}

void caption_add(struct sketch *sketch, const struct placed_timer *placed)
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

	if (rows.digits > 0)
		add_number(sketch, (struct spot){x, y + way * rows.digits / 2},
			   rows.digits - rows.gap, placed->view.text);
	y += way * rows.digits;
	if (rows.charges > 0)
		add_charges(sketch, placed, (struct spot){x, y + way * rows.charges / 2},
			    rows.charges - rows.gap);
	y += way * rows.charges;
	if (placed->label_size.y > 0)
		add_label(sketch, placed,
			  (struct spot){x, y + way * (rows.gap + placed->label_size.y) / 2},
			  rows.em);
}
