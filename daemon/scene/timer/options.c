#include "daemon/scene/timer/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "daemon/memory.h"
#include "daemon/scene/option-slots.h"
#include "protocol/field.h"

static const struct option_slot face_slots[] = {FACE_OPTION_SLOTS(struct timer_options){0}};
static const struct option_slot slots[] = {TIMER_OPTION_SLOTS(struct timer_options){0}};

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

static void keep(struct timer_options *kept, const struct option_slot *some,
		 const struct options *options)
{
	kept->given = option_set_union(kept->given,
				       option_slots_keep(some, &timer_option_table, kept, options));
}

void timer_options_apply_face(struct timer_options *kept, const struct options *options)
{
	const struct value *style = options_get(options, TIMER_OPTION_STYLE);
	if (style) {
		kept->plain = text_equal(style->text, "plain");
		kept->classic = text_equal(style->text, "classic");
	}
	placement_apply(&kept->placement, options);
	kept->given = option_set_union(kept->given, kept->placement.given);
	keep(kept, face_slots, options);
}

void timer_options_apply(struct timer_options *kept, const struct options *options)
{
	timer_options_apply_face(kept, options);
	keep(kept, slots, options);
	if (kept->up && !timer_options_given(kept, TIMER_OPTION_FILL))
		kept->fill = FILL_GROW;
}

void timer_options_format(const struct timer_options *kept, struct buffer *buffer)
{
	option_slots_format(slots, &timer_option_table, kept, kept->given, buffer);
	option_slots_format(face_slots, &timer_option_table, kept, kept->given, buffer);
	placement_format(&kept->placement, buffer);
	if (kept->plain || kept->classic)
		field_text(buffer, "style", kept->plain ? "plain" : "classic");
}

static struct option_set only_looks(struct option_set set)
{
	for (size_t i = 0; i < OPTIONS_MAX; i++)
		if (i >= TIMER_OPTION_COUNT || !timer_option_is_look(i))
			option_set_remove(&set, i);
	return set;
}

/* What an earlier style gave, and the new one does not, stays as the timer's own. */
void timer_options_note_style(struct timer_options *kept, const struct options *own,
			      const struct options *expanded)
{
	const struct value *style = options_get(own, TIMER_OPTION_STYLE);

	kept->inherited = option_set_without(kept->inherited, own->given);
	if (!style)
		return;

	bool is_section = style->text != expanded->values[TIMER_OPTION_STYLE].text;
	snprintf(kept->style, sizeof(kept->style), "%s", is_section ? style->text : "");
	kept->inherited = (struct option_set){0};
	if (is_section) {
		kept->inherited = only_looks(option_set_without(expanded->given, own->given));
		option_set_add(&kept->inherited, TIMER_OPTION_STYLE);
	}
}

int timer_options_parse(char *text, const struct option_table *table, struct options *options,
			struct problem *problem)
{
	struct words words = {0};

	options->given = (struct option_set){0};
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

const struct options *styles_find(const struct styles *styles, const char *name)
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
	return problem_raise(problem, ERROR_UNKNOWN_STYLE, name, "unknown style '%s'%s", name,
			     nearest_hint(&nearest, ""));
}

/* Takes over the options of `more` that `options` lacks. */
static void add_missing(struct options *options, const struct options *more)
{
	for (size_t i = 0; i < OPTIONS_MAX; i++)
		if (options_get(more, i) && !options_get(options, i))
			options_put(options, i, &more->values[i]);
}

int styles_expand(const struct styles *styles, const struct options *options,
		  struct options *expanded, struct problem *problem)
{
	expanded->given = (struct option_set){0};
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
		options = styles_find(styles, style->text);
		if (!options)
			return text_equal(style->text, "classic")
				       ? 0
				       : refuse_style(styles, style->text, problem);
		if (depth >= styles->count)
			return problem_set(problem, -EINVAL, "style '%s' is based on itself",
					   style->text);
	}
}

bool styles_give_flag(const struct styles *styles, const struct options *options, size_t index)
{
	struct options expanded;

	if (options_get(options, index) || !options_get(options, TIMER_OPTION_STYLE))
		return options_flag(options, index);
	return styles_expand(styles, options, &expanded, NULL) == 0 &&
	       options_flag(&expanded, index);
}

void timer_options_restart(struct timer_options *fresh, const struct timer_options *old,
			   const struct styles *styles, const struct options *section)
{
	static const size_t kept[] = {TIMER_OPTION_PERSIST, TIMER_OPTION_PROTECTED,
				      TIMER_OPTION_METERED, TIMER_OPTION_MAX,
				      TIMER_OPTION_OPEN_TO_RUN};
	struct options looks;

	timer_options_init(fresh);
	if (section && styles_expand(styles, section, &looks, NULL) == 0) {
		fresh->inherited = looks.given = only_looks(looks.given);
		timer_options_apply(fresh, &looks);
	}
	for (size_t i = 0; i < ARRAY_LENGTH(kept); i++)
		if (option_set_has(old->given, kept[i]))
			option_set_add(&fresh->given, kept[i]);
	fresh->persist = old->persist;
	fresh->protected = old->protected;
	fresh->metered = old->metered;
	fresh->max_ns = old->max_ns;
	fresh->open_to_run = old->open_to_run;
}

int timer_options_reconfigure(struct timer_options *kept, const struct styles *styles,
			      const struct options *section, struct problem *problem)
{
	static const size_t money[] = {TIMER_OPTION_MAX,         TIMER_OPTION_PROTECTED,
				       TIMER_OPTION_METERED,     TIMER_OPTION_FREE,
				       TIMER_OPTION_OPEN_TO_RUN, TIMER_OPTION_OVERTIME};
	bool has_style = *kept->style && !(section && options_get(section, TIMER_OPTION_STYLE));
	struct options named = {0};
	struct options styled = {0};
	struct options options = {0};
	struct options own;

	if (!has_style && !section)
		return 0;
	options_put(&named, TIMER_OPTION_STYLE, &(struct value){.text = kept->style});
	if ((section && styles_expand(styles, section, &options, problem)) ||
	    (has_style && styles_expand(styles, &named, &styled, problem)))
		return -EINVAL;

	struct buffer before = {0};
	struct buffer after = {0};
	struct timer_options fresh;

	/* A timer may have no option at all. */
	buffer_append_text(&before, "");
	buffer_append_text(&after, "");
	timer_options_format(kept, &before);
	char *text = memory_copy_text(memory_check(before.failed ? NULL : before.data));
	timer_options_parse(text, &timer_option_table, &own, NULL);

	struct option_set taken = only_looks(options.given);
	for (size_t i = 0; i < ARRAY_LENGTH(money); i++)
		if (options_get(&options, money[i]))
			option_set_add(&taken, money[i]);
	options.given = taken;
	own.given = option_set_without(own.given, option_set_union(kept->inherited, taken));
	styled.given = only_looks(styled.given);
	add_missing(&options, &own);
	add_missing(&options, &styled);

	timer_options_init(&fresh);
	timer_options_apply(&fresh, &options);
	fresh.inherited = only_looks(option_set_without(options.given, own.given));
	if (has_style)
		memcpy(fresh.style, kept->style, sizeof(fresh.style));
	timer_options_format(&fresh, &after);

	bool changed = strcmp(before.data, memory_check(after.failed ? NULL : after.data)) != 0 ||
		       memcmp(&fresh.inherited, &kept->inherited, sizeof(fresh.inherited)) != 0 ||
		       strcmp(fresh.style, kept->style) != 0;
	*kept = fresh;
	free(text);
	buffer_finish(&before);
	buffer_finish(&after);
	return changed;
}
