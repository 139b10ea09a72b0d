#include "protocol/options.h"

#include <stdio.h>
#include <string.h>

#include "common/text.h"

int options_find(const struct option_table *table, const char *key, size_t length)
{
	for (size_t i = 0; table && i < table->count; i++)
		if (text_equal_span(key, length, table->fields[i].name))
			return (int)i;
	return -1;
}

const struct value *options_named(const struct options *options, const struct option_table *table,
				  const char *key)
{
	FOR_EACH_OPTION(index, options->given)
		if (table && index < table->count && text_equal(key, table->fields[index].name))
			return &options->values[index];
	return NULL;
}

static int refuse_key(const struct option_table *table, const char *key, size_t length,
		      struct problem *problem)
{
	char word[65];
	snprintf(word, sizeof(word), "%.*s", (int)length, key);

	if (!table)
		return problem_raise(problem, ERROR_UNEXPECTED_WORD, word,
				     "unexpected '%s': there are no options", word);

	struct nearest nearest = {.word = word};
	for (size_t i = 0; i < table->count; i++)
		nearest_offer(&nearest, table->fields[i].name);
	return problem_raise(problem, ERROR_UNKNOWN_OPTION, word, "unknown option '%s'%s", word,
			     nearest_hint(&nearest, ""));
}

static int set(struct options *options, const struct option_table *table, const char *key,
	       size_t length, const char *text, struct problem *problem)
{
	int index = options_find(table, key, length);
	if (index < 0)
		return refuse_key(table, key, length, problem);

	const struct field *field = &table->fields[index];
	if (!text && !value_is_flag(field))
		return problem_set(problem, -EINVAL, "'%s' needs a value: %s=%s", field->name,
				   field->name, value_placeholder(field->type));

	struct problem cause;
	int error = value_parse(field, text ? text : "yes", &options->values[index], &cause);
	if (error)
		return problem_set(problem, error, "%s: %s", field->name, cause.message);
	option_set_add(&options->given, (size_t)index);
	return 0;
}

int options_set(struct options *options, const struct option_table *table, const char *key,
		const char *text, struct problem *problem)
{
	return set(options, table, key, strlen(key), text, problem);
}

int options_set_word(struct options *options, const struct option_table *table, const char *word,
		     struct problem *problem)
{
	size_t length = strcspn(word, "=");

	return set(options, table, word, length, word[length] ? word + length + 1 : NULL, problem);
}
