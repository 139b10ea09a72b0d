/* Between the options of a request and those that a timer keeps. */
#pragma once

#include "daemon/scene/timer/timer.h"

void timer_options_init(struct timer_options *kept);

/* Takes over those given. Of styles, only `plain` and `classic` are known here. */
void timer_options_apply(struct timer_options *kept, const struct options *options);

/* The same for only those that a gauge has too, from either's table. */
void timer_options_apply_face(struct timer_options *kept, const struct options *options);

/* Appends the fields that bring a fresh set to the same state. */
void timer_options_format(const struct timer_options *kept, struct buffer *buffer);

/* Notes which looks came from a style: `own` are a request's options, before their expansion. */
void timer_options_note_style(struct timer_options *kept, const struct options *own,
			      const struct options *expanded);

/* Reads fields back; `options` points into `text`. One that is refused is left out of the rest. */
int timer_options_parse(char *text, const struct option_table *table, struct options *options,
			struct problem *problem);

/* The `[style]` sections, or others. All zeroes is empty; names and options are borrowed. */
struct styles {
	struct style *items;
	size_t count;
	size_t capacity;
};

void styles_finish(struct styles *styles);
void styles_define(struct styles *styles, const char *name, const struct options *options);
const struct options *styles_find(const struct styles *styles, const char *name);

/* Fills `expanded` with the options, and with what their style adds to them. */
int styles_expand(const struct styles *styles, const struct options *options,
		  struct options *expanded, struct problem *problem);

/* options_flag() of those expanded options. */
bool styles_give_flag(const struct styles *styles, const struct options *options, size_t index);

/*
 * What a restart leaves a persistent timer, before the request's own options: all that guards its
 * credit, and the looks of its [timer] section, which may be NULL.
 */
void timer_options_restart(struct timer_options *fresh, const struct timer_options *old,
			   const struct styles *styles, const struct options *section);

/*
 * Replaces the inherited looks by those that its style and its [timer] section, which may be NULL,
 * have now. Returns 1 if that changes anything. `max`, `protected`, `metered` and `free` come from
 * the section too, but stay if it stops giving them: a lost file must not set credit running.
 */
int timer_options_reconfigure(struct timer_options *kept, const struct styles *styles,
			      const struct options *section, struct problem *problem);
