/* Command lines: `--key value`, `--key=value`, `--flag` and `--no-flag`, among operands. */
#pragma once

#include "client/ctl/commands.h"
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

/* For oozectl's own commands, which have two operands at most. */
struct arguments {
	const char *operands[2];
	struct options options;
};

/* Checks `argv` against the running command's description. Returns an exit status. */
int arguments_parse(const struct context *context, char **argv, struct arguments *arguments);

/* The same for a request, which the caller must finish. `*words` holds its texts: free it too. */
int arguments_parse_request(const struct context *context, char **argv, struct request *request,
			    struct buffer *words);

/* Fills `list`, which has room for OPTIONS_MAX + 1, with the options given. `table` may be NULL. */
void options_for_library(const struct option_table *table, const struct options *options,
			 struct ooze_option *list);
