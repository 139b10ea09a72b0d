#include "client/ctl/arguments.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/ctl/catalogue.h"
#include "common/text.h"

static bool is_option(const char *word)
{
	return word[0] == '-' && word[1] == '-';
}

static int option_index(const struct option_table *table, const char *word)
{
	return table && is_option(word) ? options_find(table, word + 2, strcspn(word + 2, "="))
					: -1;
}

const struct field *argument_option(const struct option_table *table, const char *word)
{
	int index = option_index(table, word);

	return index < 0 ? NULL : &table->fields[index];
}

bool argument_takes_next(const struct option_table *table, const char *word)
{
	int index = option_index(table, word);

	return index >= 0 && !value_is_flag(&table->fields[index]) && !strchr(word, '=');
}

/* Its index, or -1. */
static int negated_flag(const struct option_table *table, const char *word)
{
	for (size_t i = 0; table && strncmp(word, "--no-", 5) == 0 && i < table->count; i++)
		if (value_is_flag(&table->fields[i]) && text_equal(table->fields[i].name, word + 5))
			return (int)i;
	return -1;
}

static void offer_options(struct nearest *nearest, const struct option_table *table)
{
	for (size_t i = 0; table && i < table->count; i++)
		nearest_offer(nearest, table->fields[i].name);
}

static int refuse_option(const struct option_table *table, const char *word,
			 struct problem *problem)
{
	char key[65] = "";
	size_t length = strcspn(word + 2, "=");
	struct nearest nearest = {.word = key};

	memcpy(key, word + 2, length < sizeof(key) ? length : sizeof(key) - 1);
	offer_options(&nearest, table);
	offer_options(&nearest, &global_option_table);
	char option[sizeof(key) + 2];
	snprintf(option, sizeof(option), "--%s", key);
	return problem_raise(problem, ERROR_UNKNOWN_OPTION, option, "unknown option '%s'%s", option,
			     nearest_hint(&nearest, "--"));
}

int argument_read(char ***cursor, const struct option_table *table, struct argument *argument,
		  struct problem *problem)
{
	const char *word = *(*cursor)++;
	const char *equals = strchr(word, '=');

	*argument = (struct argument){NULL, word};
	if (!is_option(word))
		return 0;
	if (option_index(table, word) < 0) {
		int flag = negated_flag(table, word);

		if (flag < 0)
			return refuse_option(table, word, problem);
		*argument = (struct argument){&table->fields[flag], "no"};
		return 0;
	}
	argument->option = argument_option(table, word);
	if (!argument_takes_next(table, word)) {
		argument->text = equals ? equals + 1 : "yes";
		return 0;
	}
	if (!**cursor)
		return problem_set(problem, -EINVAL, "'%s' needs a value: %s %s", word, word,
				   argument->option->placeholder
					   ? argument->option->placeholder
					   : value_placeholder(argument->option->type));
	argument->text = *(*cursor)++;
	return 0;
}

static int refuse_usage(const struct request_spec *command, const char *fault, const char *word)
{
	return complain(STATUS_INVALID, "%s '%s'; the form is: oozectl %s", fault, word,
			command->usage);
}

int arguments_parse(const struct context *context, struct arguments *arguments)
{
	const struct request_spec *command = context->command;
	size_t all = command->argument_count;
	size_t most = all - catalogue_takes_program(command);
	size_t count = 0;
	char **argv = arguments->words;
	struct problem problem;

	arguments->table = command->options;
	while (*argv && strcmp(*argv, "--") != 0) {
		struct argument argument;
		if (argument_read(&argv, command->options, &argument, &problem) < 0)
			return complain_of(&problem);
		if (!argument.option && count == most) {
			/* As in a request, an option may be written as on the socket: `for=2s`. */
			const char *word = argument.text;
			if (options_find(command->options, word, strcspn(word, "=")) < 0) {
				problem_raise(&problem, ERROR_UNEXPECTED_WORD, word, "%s", word);
				next_step_for_problem(&problem);
				return refuse_usage(command, "unexpected", word);
			}
			if (options_set_word(&arguments->options, command->options, word,
					     &problem) < 0)
				return complain_of(&problem);
			continue;
		}
		if (!argument.option)
			arguments->operands[count++] = argument.text;
		else if (options_set(&arguments->options, command->options, argument.option->name,
				     argument.text, &problem) < 0)
			return complain_of(&problem);
	}

	size_t needed = *argv || !(command->flags & FLAG_OPTIONAL) ? all : all - 1;
	if (*argv && argv[1] && count == most) {
		arguments->program = argv + 1;
		count++;
	}
	return count < needed ? refuse_usage(command, "missing", command->arguments[count].name)
			      : STATUS_DONE;
}

const struct value *arguments_value(const struct arguments *arguments, const char *name)
{
	int index = options_find(arguments->table, name, strlen(name));

	assert(index >= 0);
	return options_get(&arguments->options, (size_t)index);
}

const char *arguments_text(const struct arguments *arguments, const char *name)
{
	const struct value *value = arguments_value(arguments, name);

	return value ? value->text : NULL;
}

bool arguments_flag(const struct arguments *arguments, const char *name)
{
	const struct value *value = arguments_value(arguments, name);

	return value && value->boolean;
}

/* Whether the words begin as `--paused no` does. */
static bool is_parted_flag(const struct option_table *table, char *const *argv)
{
	const struct field *option = argument_option(table, argv[0]);

	return option && value_is_flag(option) && !strchr(argv[0], '=') && argv[1] &&
	       (text_equal(argv[1], "yes") || text_equal(argv[1], "no"));
}

/* Such a word may be a name, so this is asked only of a request that has been refused. */
static void explain_parted_flag(const struct option_table *table, char *const *argv,
				struct problem *problem)
{
	for (; *argv; argv++)
		if (is_parted_flag(table, argv))
			problem_set(problem, -EINVAL, "'%s' takes its value after =, as in %s=%s",
				    argv[0], argv[0], argv[1]);
}

/* Writes the request's words as the wire has them, unquoted, each with its NUL. */
static int translate(const struct request_spec *command, char **argv, struct buffer *words,
		     size_t *count, struct problem *problem)
{
	buffer_append(words, command->name, strlen(command->name) + 1);
	char *space = words->failed ? NULL : strchr(words->data, ' ');
	if (space)
		*space = '\0';

	for (*count = space ? 2 : 1; *argv; ++*count) {
		struct argument argument;
		if (argument_read(&argv, command->options, &argument, problem) < 0)
			return problem->error;
		if (argument.option) {
			buffer_append_text(words, argument.option->name);
			buffer_append_text(words, "=");
		}
		buffer_append(words, argument.text, strlen(argument.text) + 1);
	}
	return 0;
}

int arguments_parse_request(const struct context *context, char **argv, struct request *request,
			    struct buffer *words)
{
	struct problem problem;
	size_t count = 0;

	if (translate(context->command, argv, words, &count, &problem) < 0)
		return complain_of(&problem);

	char **list = words->failed ? NULL : calloc(count, sizeof(*list));
	if (!list)
		return complain_of_memory();
	for (size_t i = 0; i < count; i++)
		list[i] = i == 0 ? words->data : strchr(list[i - 1], '\0') + 1;
	int error = request_parse(request, list, count, &problem);
	free(list);
	if (error)
		explain_parted_flag(context->command->options, argv, &problem);
	return error ? complain_of(&problem) : STATUS_DONE;
}

void options_for_library(const struct option_table *table, const struct options *options,
			 struct ooze_option *list)
{
	for (size_t i = 0; table && i < table->count; i++)
		if (options_get(options, i))
			*list++ = (struct ooze_option)OOZE_TEXT(table->fields[i].name,
								options->values[i].text);
	*list = (struct ooze_option)OOZE_END;
}

void arguments_for_library(const struct arguments *arguments, struct ooze_option *list)
{
	options_for_library(arguments->table, &arguments->options, list);
}

static int take_global(struct command_line *line, char ***cursor, struct problem *problem)
{
	struct argument argument;

	if (argument_read(cursor, &global_option_table, &argument, problem) < 0)
		return problem->error;
	assert(argument.option);
	return options_set(&line->globals, &global_option_table, argument.option->name,
			   argument.text, problem);
}

static void keep_word(struct command_line *line, char ***cursor)
{
	line->words[line->count++] = *(*cursor)++;
	if (!line->command)
		line->command = catalogue_find(line->words, line->count, &line->name_length);
}

/* Where no program follows `--`, it ends the options, as scripts expect. */
static int keep_operands(struct command_line *line, char **cursor, struct problem *problem)
{
	bool program = line->command && catalogue_takes_program(line->command);

	for (cursor += *cursor && !program; *cursor; keep_word(line, &cursor))
		if (!program && strncmp(*cursor, "--", 2) == 0)
			return problem_set(problem, -EINVAL, "the option '%.64s' follows '--'",
					   *cursor);
	return 0;
}

int command_line_split(struct command_line *line, char **cursor, struct problem *problem)
{
	while (*cursor && strcmp(*cursor, "--") != 0) {
		const char *word = *cursor;
		bool help = strcmp(word, "-h") == 0 || (!line->count && strcmp(word, "help") == 0);
		bool global = argument_option(&global_option_table, word) ||
			      (line->count == 0 && strncmp(word, "--", 2) == 0);

		if (help) {
			options_set(&line->globals, &global_option_table, "help", NULL, problem);
			cursor++;
		} else if (global) {
			if (take_global(line, &cursor, problem) < 0)
				return problem->error;
		} else {
			bool pair =
				line->command && argument_takes_next(line->command->options, word);
			keep_word(line, &cursor);
			if (pair && *cursor)
				keep_word(line, &cursor);
		}
	}
	return keep_operands(line, cursor, problem);
}
