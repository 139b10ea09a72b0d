#include "daemon/scene/timer/options.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "daemon/memory.h"
#include "protocol/field.h"

/* Where each option is kept, in the type that struct value gives it. The rest have size 0. */
struct slot {
	size_t offset;
	size_t size;
};

#define SLOT(option, member)                                                                       \
	[TIMER_OPTION_##option] = {offsetof(struct timer_options, member),                         \
				   sizeof(((struct timer_options *)NULL)->member)}

static const struct slot slots[TIMER_OPTION_COUNT] = {
	SLOT(CHARGES, charges),
	SLOT(RATE, rate),
	SLOT(REPEAT, repeat),
	SLOT(MAX, max_ns),
	SLOT(PERSIST, persist),
	SLOT(RESET_ON_INPUT, reset_on_input),
	SLOT(ARM_ON_INPUT, arm_on_input),
	SLOT(SHOW_LAST, show_last_ns),
	SLOT(FORMAT, format),
	SLOT(FONT, font),
	SLOT(KEEP, keep),
	SLOT(SHAPE, shape),
	SLOT(FILL, fill),
	SLOT(DIRECTION, direction),
	SLOT(START_ANGLE, start_angle),
	SLOT(COLOR, color),
	SLOT(BACKGROUND, background),
	SLOT(EDGE, edge),
	SLOT(ICON, icon),
	SLOT(DIGITS, digits),
	SLOT(LABEL, label),
	SLOT(EXPIRED_LABEL, expired_label),
	SLOT(WARN, warn_ns),
	SLOT(FINISH, finish),
};

#define VALUE_OFFSET offsetof(struct value, boolean)

static bool is_text(size_t option)
{
	enum value_type type = timer_option_table.fields[option].type;

	return type == VALUE_NAME || type == VALUE_TEXT;
}

void timer_options_init(struct timer_options *kept)
{
	*kept = (struct timer_options){
		.charges = 1,
		.rate = 1,
		.start_angle = 90,
		.digits = true,
	};
	placement_init(&kept->placement);
}

void timer_options_apply(struct timer_options *kept, const struct options *options)
{
	for (size_t i = 0; i < TIMER_OPTION_COUNT; i++) {
		const struct value *value = options_get(options, i);
		char *member = (char *)kept + slots[i].offset;
		if (!value || slots[i].size == 0)
			continue;
		if (is_text(i))
			strncpy(member, value->text, slots[i].size - 1);
		else
			memcpy(member, (const char *)value + VALUE_OFFSET, slots[i].size);
		kept->given |= UINT64_C(1) << i;
	}

	const struct value *style = options_get(options, TIMER_OPTION_STYLE);
	if (style) {
		kept->plain = text_equal(style->text, "plain");
		kept->classic = text_equal(style->text, "classic");
	}
	placement_apply(&kept->placement, options);
	kept->given |= kept->placement.given;
}

void timer_options_format(const struct timer_options *kept, struct buffer *buffer)
{
	for (size_t i = 0; i < TIMER_OPTION_COUNT; i++) {
		const char *member = (const char *)kept + slots[i].offset;
		struct value value = {.text = member};
		if (!timer_options_given(kept, (enum timer_option)i) || slots[i].size == 0)
			continue;
		if (!is_text(i))
			memcpy((char *)&value + VALUE_OFFSET, member, slots[i].size);
		field_key(buffer, timer_option_table.fields[i].name);
		value_format(&timer_option_table.fields[i], &value, buffer);
	}
	placement_format(&kept->placement, buffer);
	if (kept->plain || kept->classic)
		field_text(buffer, "style", kept->plain ? "plain" : "classic");
}

struct style {
	const char *name;
	const struct options *options;
};

void styles_finish(struct styles *styles)
{
	free(styles->items);
	*styles = (struct styles){0};
}

void styles_define(struct styles *styles, const char *name, const struct options *options)
{
	styles->items = memory_reserve(styles->items, &styles->capacity, styles->count + 1,
				       sizeof(*styles->items));
	styles->items[styles->count++] = (struct style){name, options};
}

static const struct options *find_style(const struct styles *styles, const char *name,
					struct problem *problem)
{
	struct nearest nearest = {.word = name};

	for (size_t i = 0; i < styles->count; i++)
		if (strcmp(styles->items[i].name, name) == 0)
			return styles->items[i].options;

	nearest_offer(&nearest, "plain");
	nearest_offer(&nearest, "classic");
	for (size_t i = 0; i < styles->count; i++)
		nearest_offer(&nearest, styles->items[i].name);
	problem_set(problem, -EINVAL, "unknown style '%s'%s", name, nearest_hint(&nearest, ""));
	return NULL;
}

static void add_missing(struct options *options, const struct options *more)
{
	for (size_t i = 0; i < OPTIONS_MAX; i++)
		if (options_get(more, i) && !options_get(options, i))
			options->values[i] = more->values[i];
	options->given |= more->given;
}

int styles_expand(const struct styles *styles, const struct options *options,
		  struct options *expanded, struct problem *problem)
{
	expanded->given = 0;
	for (size_t depth = 0;; depth++) {
		add_missing(expanded, options);

		const struct value *style = options_get(options, TIMER_OPTION_STYLE);
		if (!style) {
			/* A user's own style may be called classic, and is not the built-in one. */
			expanded->values[TIMER_OPTION_STYLE].text = "";
			return 0;
		}
		expanded->values[TIMER_OPTION_STYLE] = *style;
		if (style->text[0] == '\0' || text_equal(style->text, "plain"))
			return 0;
		options = find_style(styles, style->text, problem);
		if (!options)
			return text_equal(style->text, "classic") ? 0 : -EINVAL;
		if (depth >= styles->count)
			return problem_set(problem, -EINVAL, "style '%s' is based on itself",
					   style->text);
	}
}
