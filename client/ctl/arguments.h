/* Command lines: `--key value`, `--key=value`, `--flag` and `--no-flag`, among operands. */
#pragma once

#include "client/ctl/context.h"
#include "protocol/request.h"

struct argument {
	const struct field *option; /* NULL for an operand */
	const char *text;           /* the operand, or the option's value */
};

/* The option of `table` that a word such as `--size=3` names, or NULL. */
const struct field *argument_option(const struct option_table *table, const char *word);

/* Whether the word is an option of `table` whose value is the next word. */
bool argument_takes_next(const struct option_table *table, const char *word);

/* Reads one argument, and moves `*cursor` past its words. */
int argument_read(char ***cursor, const struct option_table *table, struct argument *argument,
		  struct problem *problem);

struct arguments {
	char **words; /* all that follow the command's name, but the global options; ends in NULL */
	const char *operands[REQUEST_ARGUMENTS_MAX]; /* NULL where one was left out */
	char **program;                              /* what follows `--`, or NULL */
	const struct option_table *table;
	struct options options;
};

/* Fills in the rest from `words`, by the running command's row. Returns an exit status. */
int arguments_parse(const struct context *context, struct arguments *arguments);

/* An option by its name. One that was not given is NULL, or false. */
const struct value *arguments_value(const struct arguments *arguments, const char *name);
const char *arguments_text(const struct arguments *arguments, const char *name);
bool arguments_flag(const struct arguments *arguments, const char *name);

/* Parses a request, which the caller must finish. `*words` holds its texts: finish it too. */
int arguments_parse_request(const struct context *context, char **argv, struct request *request,
			    struct buffer *words);

/* Fills `list`, which has room for OPTIONS_MAX + 1, with the options given. `table` may be NULL. */
void options_for_library(const struct option_table *table, const struct options *options,
			 struct ooze_option *list);
void arguments_for_library(const struct arguments *arguments, struct ooze_option *list);

/* A whole command line. It starts as zeroes, with room in `words` for all the words and a NULL. */
struct command_line {
	struct options globals;
	const struct request_spec *command; /* NULL until its name is whole */
	size_t name_length;
	char **words; /* all that is not a global option, ending in NULL */
	size_t count;
};

/* Global options may stand anywhere, except after `--` or as the value of another option. */
int command_line_split(struct command_line *line, char **cursor, struct problem *problem);
