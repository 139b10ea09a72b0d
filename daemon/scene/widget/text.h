/* Words. They are never markup: only `timer` and `clock` make anything of what is in them. */
#pragma once

#include "daemon/scene/widget/type.h"

#define TEXT_TIME_MARK "{time}"

struct text_widget {
	struct widget widget;
	struct placement placement; /* the height of its size is the font's */
	char words[LIMIT_TEXT_BYTES + 1];
	char font[LIMIT_FONT_BYTES + 1]; /* empty for the default */
	uint32_t color;
	uint32_t outline_color;
	uint32_t background;
	struct length width;  /* a percentage is of its space's width */
	struct length scroll; /* each second; a percentage is as for `width` */
	int justify;          /* enum text_justify */
	bool clock;
	bool bad_pattern; /* the words could not be a clock's */
};

extern const struct widget_type text_type;

static inline bool text_is_filled_in(const struct text_widget *text)
{
	return text->clock || text->placement.timer[0];
}

/* Replaces `out` with its words, the clock and {time} filled in. Returns when they next change. */
int64_t text_fill_in(const struct scene *scene, const struct text_widget *text, struct buffer *out);
