/* Every command of oozectl: the requests, and the rows of commands.toml. */
#pragma once

#include "generated/commands.h"
#include "protocol/request.h"

/* Ends in NULL. */
extern const struct request_spec *const catalogue[];

/* For each command, for each noun, and for "", which is oozectl itself. Ends in zeroes. */
extern const struct help_page {
	const char *name;
	const char *text;
} help_pages[];

/* The command that the words begin with, and in `taken` how many its name takes; or NULL. */
const struct request_spec *catalogue_find(char *const *words, size_t count, size_t *taken);

/* The first command whose name begins with this word, or NULL. */
const struct request_spec *catalogue_first(const char *noun);

/* Whether the command's last argument is `-- COMMAND...`. */
bool catalogue_takes_program(const struct request_spec *command);
