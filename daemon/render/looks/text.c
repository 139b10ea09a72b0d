/* How a text looks: outlined, so that it can be read on anything, or else on a plate. */
#include <math.h>
#include <string.h>

#include "common/digest.h"
#include "daemon/render/figures/bitmap.h"
#include "daemon/render/figures/face.h"
#include "daemon/render/looks/look.h"
#include "daemon/render/looks/palette.h"
#include "daemon/scene/widget/text.h"

/* What cairo can draw, with room to spare. */
#define EM_MAX 2048
#define WIDTH_MAX 8192
#define SCROLLING_COLUMNS_MAX 24000

#define SCROLL_GAP_EMS 2 /* before the words come round again */
#define SCROLL_KEY_BYTES 256

#define NARROWEST_EMS 4
#define WORD_SEARCH_BYTES 128

static const struct text_widget *text_of(const struct placed *placed)
{
	return (const struct text_widget *)placed->object;
}

static uint32_t given_color(const struct text_widget *text, int option, uint32_t color,
			    uint32_t otherwise)
{
	return widget_given(&text->widget, option) ? color : otherwise;
}

/* Words that can be pressed look like a button. */
static bool is_button(const struct text_widget *text)
{
	return text->placement.pressable && !text->widget.plain &&
	       !widget_given(&text->widget, TEXT_OPTION_BACKGROUND);
}

static uint32_t background_of(const struct text_widget *text)
{
	uint32_t color = given_color(text, TEXT_OPTION_BACKGROUND, text->background,
				     is_button(text) ? COLOR_BUTTON : 0);

	return color & 0xff ? color : 0;
}

/* Out of 255. */
static uint32_t brightness(uint32_t color)
{
	return (54 * (color >> 24) + 183 * (color >> 16 & 0xff) + 19 * (color >> 8 & 0xff)) >> 8;
}

static float em_of(const struct sketch *sketch, struct placed *placed)
{
	struct spot size =
		place_size(placed, (struct size){.width = {6, true}, .height = {6, true}});

	return between(size.y, 1, lesser((float)sketch->scene->screen.height, EM_MAX));
}

/* Each colour that was not given is chosen to stand out from the one beside it. */
static struct block_style style_of(const struct text_widget *text, float em)
{
	uint32_t background = background_of(text);
	bool on_light = (background & 0xff) >= 0x80 && brightness(background) > 150;
	struct block_style style = {
		.em = em,
		.justify = place_justify(text->justify),
		.color = given_color(text, TEXT_OPTION_COLOR, text->color,
				     on_light ? COLOR_PLATE | 0xff : COLOR_TEXT),
	};
	uint32_t contrast = brightness(style.color) < 48 ? COLOR_TEXT : COLOR_TEXT_OUTLINE;

	style.outline_color = given_color(text, TEXT_OPTION_OUTLINE_COLOR, text->outline_color,
					  background || text->widget.plain ? 0 : contrast);
	style.outline = style.outline_color & 0xff ? greater(roundf(em * 0.065F), 1) : 0;
	strncpy(style.font, text->font, sizeof(style.font) - 1);
	return style;
}

/* About its longest word, in ems. A panel would rather wrap its row, or shrink, than split it. */
static float longest_word_ems(const char *words)
{
	int longest = 0;
	int letters = 0;

	/* The scripts of three bytes and more mostly break anywhere. */
	for (size_t i = 0; words[i] && i < WORD_SEARCH_BYTES; i++) {
		uint8_t byte = (uint8_t)words[i];

		letters = byte <= ' ' || byte >= 0xe0 ? 0 : letters + ((byte & 0xc0) != 0x80);
		longest = int_max(longest, letters);
	}
	return between((float)longest * 0.75F, NARROWEST_EMS, 12);
}

static float across(const struct placed *placed, struct length length)
{
	return (float)(length_resolve(length, placed->space.width) * placed->space.scale_x) *
	       placed->zoom;
}

/* Words that scroll never wrap. They are laid out once, and only move. */
static struct sprite *set_scrolling_words(struct sketch *sketch, struct placed *placed,
					  struct block_style style, float window)
{
	const char *words = text_of(placed)->words;
	float variant = placed->zoom < 1 ? 5 : 4;

	/* With no room for a second line, each paragraph that is too long ends in an ellipsis. */
	style.room.x = SCROLLING_COLUMNS_MAX / greater(sketch->scale.x, 1);
	if (!strchr(placed->words, '\n'))
		style.room.y = 1;

	struct sprite *block =
		sprites_words(sketch->sprites, placed->serial, variant, style, placed->words);
	placed->scroll_window = block->size.x > window ? window : 0;
	motion_scroll(&placed->motion, across(placed, text_of(placed)->scroll),
		      digest_bytes(words, strnlen(words, SCROLL_KEY_BYTES)));
	return block;
}

/*
 * Its wrapping depends on where it is only if it would cross an edge, so most can move for nothing.
 * Each way in which one layout may set it is a variant with a sprite of its own.
 */
static struct sprite *set_words(struct sketch *sketch, struct placed *placed,
				struct block_style style, struct spot padding)
{
	const struct text_widget *text = text_of(placed);
	bool has_width = widget_given(&text->widget, TEXT_OPTION_WIDTH) && text->width.amount > 0;
	struct spot room = box_size(placed->area);
	float least = style.em * (placed->parent ? longest_word_ems(placed->words) : NARROWEST_EMS);
	float variant = placed->zoom < 1 ? 2 : 0;

	if (placed->anchor == ANCHOR_NONE)
		room = (struct spot){(float)sketch->scene->screen.width,
				     (float)sketch->scene->screen.height};
	if (placed->parent)
		room.x = greater(room.x, least + 2 * padding.x);
	if (has_width)
		room.x = across(placed, text->width);
	style.room = (struct spot){between(room.x - 2 * padding.x, 1, WIDTH_MAX),
				   greater(room.y * placed->zoom - 2 * padding.y, 1)};

	float narrow = greater(placed->room - 2 * padding.x, least);
	if (text->scroll.amount > 0)
		return set_scrolling_words(sketch, placed, style,
					   has_width ? style.room.x : lesser(style.room.x, narrow));

	struct sprite *block =
		sprites_words(sketch->sprites, placed->serial, variant, style, placed->words);
	if (has_width || block->size.x <= narrow)
		return block;
	style.room.x = narrow;
	return sprites_words(sketch->sprites, placed->serial, variant + 1, style, placed->words);
}

static void measure(struct sketch *sketch, struct placed *placed)
{
	const struct text_widget *text = text_of(placed);
	struct block_style style = style_of(text, em_of(sketch, placed));
	struct spot padding = {style.outline, style.outline};

	if (background_of(text))
		padding = (struct spot){roundf(style.em * 0.6F), roundf(style.em * 0.28F)};
	if (is_button(text))
		padding = (struct spot){roundf(style.em * 0.8F), roundf(style.em * 0.45F)};
	placed->em = style.em;
	placed->scroll_window = 0;
	placed->size = (struct spot){0, 0};
	placed->block = placed->words[0] ? set_words(sketch, placed, style, padding) : NULL;
	if (placed->block && placed->block->serial == 0)
		placed->block = NULL;
	if (placed->block)
		placed->size = (struct spot){(placed->scroll_window > 0 ? placed->scroll_window
									: placed->block->size.x) +
						     2 * padding.x,
					     placed->block->size.y + 2 * padding.y};
}

static struct contour outline(const struct placed *placed)
{
	return contour_box(placed->size.x, placed->size.y, placed->plain ? 0 : placed->em * 0.45F);
}

/* They move by whole pixels, so a slow ticker is not drawn in every frame. */
static void add_scrolling_words(struct sketch *sketch, const struct placed *placed)
{
	struct box window = box_around(placed->center, placed->scroll_window / 2, 0);
	float width = placed->block->size.x;
	float period = roundf(width + SCROLL_GAP_EMS * placed->em);
	double steps = floor(placed->motion.scrolled + 1e-6);
	double wait_s =
		(steps + 1 - placed->motion.scrolled) / across(placed, text_of(placed)->scroll);
	float left = roundf(window.left) - (float)fmod(steps, period);

	for (int copy = 0; copy < 2; copy++)
		if (left + (float)copy * period < window.right + placed->em)
			bitmap_add_clipped(sketch->figures, placed->block,
					   (struct spot){left + (float)copy * period + width / 2,
							 placed->center.y},
					   window, sketch->scale);
	sketch_changes_at(sketch,
			  sketch->scene->now_ns + (int64_t)(fmin(wait_s, 1e8) * NS_PER_SECOND));
}

static void add_figures(struct sketch *sketch, const struct placed *placed)
{
	const struct text_widget *text = text_of(placed);

	if (!placed->block)
		return;
	face_add_flat(sketch->figures, placed->center, outline(placed),
		      pixel_from_color(background_of(text)));
	if (is_button(text))
		face_add_flat(sketch->figures, placed->center,
			      contour_wall(outline(placed), greater(roundf(placed->em / 24), 1)),
			      pixel_from_color(COLOR_RIM));
	figures_begin_part(sketch->figures, 1);
	if (placed->scroll_window > 0)
		add_scrolling_words(sketch, placed);
	else
		bitmap_add(sketch->figures, placed->block, placed->center, sketch->scale);
}

const struct look text_look = {measure, add_figures, outline};
