/* The `key=value` options of requests, which the configuration's sections share. */
#pragma once

#include "protocol/option-set.h"
#include "protocol/value.h"

struct option_table {
	const struct field *fields;
	size_t count;
};

/* Indexed like the table that they were parsed by. Start with `given` empty. */
struct options {
	struct option_set given;
	struct value values[OPTIONS_MAX];
};

/* The option's value, or NULL if it was not given. */
static inline const struct value *options_get(const struct options *options, size_t index)
{
	return option_set_has(options->given, index) ? &options->values[index] : NULL;
}

static inline void options_put(struct options *options, size_t index, const struct value *value)
{
	options->values[index] = *value;
	option_set_add(&options->given, index);
}

/* Whether a boolean option was given, as yes. */
static inline bool options_flag(const struct options *options, size_t index)
{
	return options_get(options, index) && options->values[index].boolean;
}

/* The index of the option whose key is `length` bytes at `key`, in any letter case, or -1. */
int options_find(const struct option_table *table, const char *key, size_t length);

/* options_get() by the key, in any letter case. `table` may be NULL, or have no such option. */
const struct value *options_named(const struct options *options, const struct option_table *table,
				  const char *key);

/* Parses one option; `text` is borrowed, and NULL for a bare key. The last of a repeat wins. */
int options_set(struct options *options, const struct option_table *table, const char *key,
		const char *text, struct problem *problem);

/* The same for a word, `key` or `key=value`. */
int options_set_word(struct options *options, const struct option_table *table, const char *word,
		     struct problem *problem);

/* Whether an option only changes how, where or when a timer is drawn. */
static inline bool timer_option_is_look(size_t index)
{
	return timer_option_table.fields[index].look;
}
