/* oozectl: running the command that was asked for. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/ctl/catalogue.h"
#include "client/ctl/command.h"
#include "client/ctl/help/complete.h"
#include "client/ctl/help/help.h"
#include "client/ctl/next-step.h"
#include "client/ctl/request.h"
#include "protocol/limit.h"

static const struct {
	const char *name;
	command_function *run;
	bool is_request; /* which is parsed as the daemon would parse it */
} functions[] = {
#define FUNCTION_ROW(name, function, is_request) {name, function, is_request},
	COMMAND_FUNCTIONS(FUNCTION_ROW)};

static int dispatch(struct context *context, struct arguments *arguments)
{
	for (size_t i = 0; i < ARRAY_LENGTH(functions); i++) {
		if (strcmp(functions[i].name, context->command->name) != 0)
			continue;
		/* `gauge feed` must first take out wob's flags. */
		bool parses = functions[i].is_request || functions[i].run == command_gauge_feed;
		int status = parses ? STATUS_DONE : arguments_parse(context, arguments);
		return status == STATUS_DONE ? functions[i].run(context, arguments) : status;
	}
	return request_run(context, arguments->words);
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
	int error = command_line_split(line, argv + 1, &problem);
	const struct value *socket = options_get(&line->globals, GLOBAL_OPTION_SOCKET);

	next_step_init(line->command, line->words[0], socket ? socket->text : NULL);
	if (error)
		return complain_of(&problem);
	if (options_flag(&line->globals, GLOBAL_OPTION_VERSION))
		return puts("oozectl " PACKAGE_VERSION) < 0 ? STATUS_REFUSED : STATUS_DONE;

	bool help = options_flag(&line->globals, GLOBAL_OPTION_HELP);
	if (line->command)
		return help ? help_print(line->command->name) : run(line);
	if (help && line->count == 0)
		return help_print("");
	if (help && line->count == 1 && catalogue_first(line->words[0]))
		return help_print(line->words[0]);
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
