/* Words. They are never markup: only `timer` and `clock` make anything of what is in them. */
#pragma once

#include "daemon/scene/widget/type.h"

struct text_widget {
	struct widget widget;
	struct placement placement; /* the height of its size is the font's */
	char words[LIMIT_TEXT_BYTES + 1];
	char font[LIMIT_FONT_BYTES + 1]; /* empty for the default */
	uint32_t color;
	uint32_t outline_color;
	uint32_t background;
	struct length width; /* a percentage is of its space's width */
	int justify;         /* enum text_justify */
	bool clock;

	/* The words as they were last filled in. Last, since a rollback must leave it alone. */
	struct buffer filled;
};

extern const struct widget_type text_type;
