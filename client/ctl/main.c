/* oozectl: the global options, and the choice of command. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/ctl/catalogue.h"
#include "client/ctl/command.h"
#include "client/ctl/help/complete.h"
#include "client/ctl/help/help.h"
#include "client/ctl/request.h"
#include "protocol/limit.h"

static const struct {
	const char *name;
	command_function *run;
	bool is_request; /* which is parsed as the daemon would parse it */
} functions[] = {
#define COMMAND(function, name, ...) {name, function, false},
#define REQUEST(function, name) {name, function, true},
#include "client/ctl/command-table.h"
};

static int dispatch(struct context *context, struct arguments *arguments)
{
	for (size_t i = 0; i < ARRAY_LENGTH(functions); i++) {
		if (strcmp(functions[i].name, context->command->name) != 0)
			continue;
		int status =
			functions[i].is_request ? STATUS_DONE : arguments_parse(context, arguments);
		return status == STATUS_DONE ? functions[i].run(context, arguments) : status;
	}
	return request_run(context, arguments->words);
}

struct command_line {
	struct options globals;
	const struct request_spec *command; /* NULL until its name is whole */
	size_t name_length;
	char **words; /* all that is not a global option, ending in NULL */
	size_t count;
};

static int take_global(struct command_line *line, char ***cursor, struct problem *problem)
{
	struct argument argument;

	if (argument_read(cursor, &global_option_table, &argument, problem) < 0)
		return problem->error;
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

/* Global options may stand anywhere, except after `--` or as the value of another option. */
static int split(struct command_line *line, char **cursor, struct problem *problem)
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

static int run(const struct command_line *line)
{
	const struct value *socket = options_get(&line->globals, GLOBAL_OPTION_SOCKET);
	const struct value *field = options_get(&line->globals, GLOBAL_OPTION_FIELD);
	struct context context = {
		.command = line->command,
		.socket_path = socket ? socket->text : ooze_default_socket(),
		.field = field ? field->text : NULL,
		.json = options_flag(&line->globals, GLOBAL_OPTION_JSON),
		.best_effort = options_flag(&line->globals, GLOBAL_OPTION_BEST_EFFORT),
	};

	if (context.json && context.field)
		return complain(STATUS_INVALID, "choose one of --json and --field");
	if (context.best_effort && (line->command->flags & FLAG_QUESTION || context.field))
		return refuse_best_effort(context.field ? "--field" : line->command->name);

	struct arguments arguments = {.words = line->words + line->name_length};
	int status = dispatch(&context, &arguments);
	context_disconnect(&context);

	/* A program's status is passed on, whatever it is. */
	bool forgiven = context.best_effort && !arguments.program;
	return forgiven && status == STATUS_UNREACHABLE ? STATUS_DONE : status;
}

static int obey(struct command_line *line, char **argv)
{
	struct problem problem;

	if (split(line, argv + 1, &problem) < 0)
		return complain_of(&problem);
	if (options_flag(&line->globals, GLOBAL_OPTION_VERSION))
		return puts("oozectl " PACKAGE_VERSION) < 0 ? STATUS_REFUSED : STATUS_DONE;

	bool help = options_flag(&line->globals, GLOBAL_OPTION_HELP);
	if (line->command)
		return help ? help_command(line->command) : run(line);
	if (help && line->count == 0)
		return help_overview();
	if (help && line->count == 1 && catalogue_has_noun(line->words[0]))
		return help_noun(line->words[0]);
	return help_refuse(line->words, line->count);
}

int main(int argc, char **argv)
{
	if (argc > 1 && strcmp(argv[1], "--complete") == 0)
		return complete(argv + 2, (size_t)argc - 2);

	struct command_line line = {.words = calloc((size_t)argc + 1, sizeof(char *))};
	if (!line.words)
		return complain_of_memory();

	int status = argc > 0 ? obey(&line, argv) : STATUS_INVALID;
	free(line.words);
	return status;
}
