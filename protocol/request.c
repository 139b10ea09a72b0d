#include "protocol/request.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"

void request_finish(struct request *request)
{
	free(request->arguments);
	request->arguments = NULL;
	request->argument_count = 0;
	request->argument_capacity = 0;
}

const struct value *request_option(const struct request *request, const char *key)
{
	return options_named(&request->options, request->spec->options, key);
}

const char *request_text(const struct request *request, const char *key)
{
	const struct value *value = request_option(request, key);

	return value ? value->text : "";
}

bool request_flag(const struct request *request, const char *key)
{
	const struct value *value = request_option(request, key);

	return value && value->boolean;
}

enum right request_rights(const struct request *request)
{
	const struct option_table *table = request->spec->options;

	for (size_t i = 0; table && i < table->count; i++) {
		const struct field *field = &table->fields[i];
		const struct value *value = options_get(&request->options, i);

		if (field->rights == RIGHT_FULL && value &&
		    (!value_is_flag(field) || value->choice))
			return RIGHT_FULL;
	}
	return request->spec->rights;
}

const char *request_verb(const char *name, const char *word)
{
	/* Names are in lower case, and setting this bit makes a letter of nothing but a letter. */
	for (; *name > ' '; name++, word++)
		if ((*word | 0x20) != *name)
			return NULL;
	if (*word)
		return NULL;
	return *name ? name + 1 : name;
}

static int refuse_verb(const char *noun, const char *verb, struct problem *problem)
{
	struct nearest nearest = {.word = verb ? verb : ""};
	char verbs[128] = "";

	for (size_t i = 0; i < REQUEST_COUNT; i++) {
		const char *candidate = request_verb(request_table[i].name, noun);
		size_t used = strlen(verbs);
		if (!candidate)
			continue;
		nearest_offer(&nearest, candidate);
		snprintf(verbs + used, sizeof(verbs) - used, "%s%s", used ? "|" : "", candidate);
	}
	if (!verb)
		return problem_set(problem, -EINVAL, "'%s' needs one of %s", noun, verbs);

	char prefix[32];
	snprintf(prefix, sizeof(prefix), "%s ", noun);
	const char *hint = nearest_hint(&nearest, prefix);
	return problem_set(problem, -EINVAL, "unknown request '%s %.64s'%s%s", noun, verb,
			   *hint ? hint : "; there are ", *hint ? "" : verbs);
}

static int refuse_noun(const char *word, struct problem *problem)
{
	char nouns[REQUEST_COUNT][16];
	struct nearest nearest = {.word = word};

	for (size_t i = 0; i < REQUEST_COUNT; i++) {
		const char *name = request_table[i].name;
		snprintf(nouns[i], sizeof(nouns[i]), "%.*s", (int)strcspn(name, " "), name);
		nearest_offer(&nearest, nouns[i]);
	}
	return problem_set(problem, -EINVAL, "unknown request '%.64s'%s", word,
			   nearest_hint(&nearest, ""));
}

int request_find(char *const *words, size_t count, enum request_id *id, struct problem *problem)
{
	const char *wanted = count > 1 ? words[1] : "";
	bool known_noun = false;

	if (count == 0)
		return problem_set(problem, -EINVAL, "the request is empty");
	for (size_t i = 0; i < REQUEST_COUNT; i++) {
		const char *verb = request_verb(request_table[i].name, words[0]);
		if (!verb)
			continue;
		known_noun = true;
		if (*verb == '\0' || request_verb(verb, wanted)) {
			*id = (enum request_id)i;
			return *verb ? 2 : 1;
		}
	}
	if (known_noun)
		return refuse_verb(words[0], count > 1 ? words[1] : NULL, problem);
	return refuse_noun(words[0], problem);
}

static int refuse_usage(const struct request_spec *spec, enum error_id id, const char *word,
			struct problem *problem)
{
	problem_raise(problem, id, word, "%s '%.64s'; the form is: %s",
		      id == ERROR_UNEXPECTED_WORD ? "unexpected" : "missing", word, spec->usage);
	return -EINVAL;
}

/* The argument that `word` is, or NULL if it is an option. Arguments come first. */
static const struct field *argument_for(const struct request *request, const char *word)
{
	const struct request_spec *spec = request->spec;
	size_t count = spec->argument_count;

	if (strchr(word, '='))
		return NULL;
	if (request->argument_count < count)
		return &spec->arguments[request->argument_count];
	if (!(spec->flags & FLAG_REPEATS))
		return NULL;

	const struct field *last = &spec->arguments[count - 1];
	if (strchr(word, ','))
		return last;
	if (last->type == VALUE_POINT || options_find(spec->options, word, strlen(word)) >= 0)
		return NULL;
	return last;
}

static int parse_word(struct request *request, const char *word, struct problem *problem)
{
	const struct field *field = argument_for(request, word);

	if (field) {
		int error = value_parse(field, word, &request->arguments[request->argument_count],
					problem);
		request->argument_count += error == 0;
		return error;
	}
	if (!request->spec->options)
		return refuse_usage(request->spec, ERROR_UNEXPECTED_WORD, word, problem);
	return options_set_word(&request->options, request->spec->options, word, problem);
}

static int reserve_arguments(struct request *request, size_t count)
{
	if (count <= request->argument_capacity)
		return 0;

	struct value *arguments = realloc(request->arguments, count * sizeof(*arguments));
	if (!arguments)
		return -ENOMEM;
	request->arguments = arguments;
	request->argument_capacity = count;
	return 0;
}

int request_parse(struct request *request, char *const *words, size_t count,
		  struct problem *problem)
{
	int taken = request_find(words, count, &request->id, problem);
	const struct request_spec *spec = taken > 0 ? &request_table[request->id] : NULL;

	request->spec = spec;
	request->name_words = spec ? (size_t)taken : 0;
	request->argument_count = 0;
	request->options.given = (struct option_set){0};
	if (!spec)
		return taken;
	if (reserve_arguments(request, count) < 0)
		return problem_set(problem, -ENOMEM, "out of memory");

	for (size_t i = request->name_words; i < count; i++) {
		int error = parse_word(request, words[i], problem);
		if (error)
			return error;
	}

	size_t required = spec->argument_count - !!(spec->flags & FLAG_OPTIONAL);
	if (request->argument_count < required)
		return refuse_usage(spec, ERROR_MISSING_ARGUMENT,
				    spec->arguments[request->argument_count].name, problem);
	return 0;
}
