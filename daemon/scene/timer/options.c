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
	SLOT(PROTECTED, protected),
	SLOT(METERED, metered),
	SLOT(FREE, free_play),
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

#define BIT(option) (UINT64_C(1) << (option))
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
		kept->given |= BIT(i);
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

static uint64_t looks(void)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < TIMER_OPTION_COUNT; i++)
		bits |= timer_option_is_look(i) ? BIT(i) : 0;
	return bits;
}

/* What an earlier style gave, and the new one does not, stays as the timer's own. */
void timer_options_note_style(struct timer_options *kept, const struct options *own,
			      const struct options *expanded)
{
	const struct value *style = options_get(own, TIMER_OPTION_STYLE);

	kept->inherited &= ~own->given;
	if (!style)
		return;

	bool is_section = style->text != expanded->values[TIMER_OPTION_STYLE].text;
	snprintf(kept->style, sizeof(kept->style), "%s", is_section ? style->text : "");
	kept->inherited =
		is_section ? (expanded->given & ~own->given & looks()) | BIT(TIMER_OPTION_STYLE)
			   : 0;
}

int timer_options_parse(char *text, const struct option_table *table, struct options *options,
			struct problem *problem)
{
	struct words words = {0};

	options->given = 0;
	int error = words_split(&words, text, strlen(text), problem);
	for (size_t i = 0, count = error ? 0 : words.count; i < count; i++)
		if (options_set_word(options, table, words.items[i], problem))
			error = -EINVAL;
	words_finish(&words);
	return error;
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

static const struct options *find_style(const struct styles *styles, const char *name)
{
	for (size_t i = 0; i < styles->count; i++)
		if (strcmp(styles->items[i].name, name) == 0)
			return styles->items[i].options;
	return NULL;
}

static int refuse_style(const struct styles *styles, const char *name, struct problem *problem)
{
	struct nearest nearest = {.word = name};

	nearest_offer(&nearest, "plain");
	nearest_offer(&nearest, "classic");
	for (size_t i = 0; i < styles->count; i++)
		nearest_offer(&nearest, styles->items[i].name);
	return problem_set(problem, -EINVAL, "unknown style '%s'%s", name,
			   nearest_hint(&nearest, ""));
}

/* Takes over the options among `wanted` that `options` lacks. */
static void add_missing(struct options *options, const struct options *more, uint64_t wanted)
{
	for (size_t i = 0; i < OPTIONS_MAX; i++)
		if (wanted & more->given & ~options->given & BIT(i))
			options->values[i] = more->values[i];
	options->given |= more->given & wanted;
}

int styles_expand(const struct styles *styles, const struct options *options,
		  struct options *expanded, struct problem *problem)
{
	expanded->given = 0;
	for (size_t depth = 0;; depth++) {
		add_missing(expanded, options, UINT64_MAX);

		const struct value *style = options_get(options, TIMER_OPTION_STYLE);
		if (!style) {
			/* A user's own style may be called classic, and is not the built-in one. */
			expanded->values[TIMER_OPTION_STYLE].text = "";
			return 0;
		}
		expanded->values[TIMER_OPTION_STYLE] = *style;
		if (style->text[0] == '\0' || text_equal(style->text, "plain"))
			return 0;
		options = find_style(styles, style->text);
		if (!options)
			return text_equal(style->text, "classic")
				       ? 0
				       : refuse_style(styles, style->text, problem);
		if (depth >= styles->count)
			return problem_set(problem, -EINVAL, "style '%s' is based on itself",
					   style->text);
	}
}

int timer_options_reconfigure(struct timer_options *kept, const struct styles *styles,
			      const struct options *section, struct problem *problem)
{
	const uint64_t money = BIT(TIMER_OPTION_MAX) | BIT(TIMER_OPTION_PROTECTED) |
			       BIT(TIMER_OPTION_METERED) | BIT(TIMER_OPTION_FREE);
	bool has_style = *kept->style && !(section && options_get(section, TIMER_OPTION_STYLE));
	struct options named = {BIT(TIMER_OPTION_STYLE), {[TIMER_OPTION_STYLE].text = kept->style}};
	struct options styled = {0};
	struct options options = {0};
	struct options own;

	if (!has_style && !section)
		return 0;
	if ((section && styles_expand(styles, section, &options, problem)) ||
	    (has_style && styles_expand(styles, &named, &styled, problem)))
		return -EINVAL;

	struct buffer before = {0};
	struct buffer after = {0};
	struct timer_options fresh;

	timer_options_format(kept, &before);
	char *text = memory_copy_text(memory_check(before.failed ? NULL : before.data));
	timer_options_parse(text, &timer_option_table, &own, NULL);
	options.given &= looks() | money;
	own.given &= ~kept->inherited & ~options.given;
	add_missing(&options, &own, UINT64_MAX);
	add_missing(&options, &styled, looks());

	timer_options_init(&fresh);
	timer_options_apply(&fresh, &options);
	fresh.inherited = options.given & ~own.given & looks();
	if (has_style)
		memcpy(fresh.style, kept->style, sizeof(fresh.style));
	timer_options_format(&fresh, &after);

	bool changed = strcmp(before.data, memory_check(after.failed ? NULL : after.data)) != 0 ||
		       fresh.inherited != kept->inherited || strcmp(fresh.style, kept->style) != 0;
	*kept = fresh;
	free(text);
	buffer_finish(&before);
	buffer_finish(&after);
	return changed;
}
