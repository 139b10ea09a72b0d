/*
 * Every command of oozectl: the requests of the protocol's table, and the rows of
 * command-table.h. It holds descriptions and no functions, so the manual's writer can link it.
 */
#pragma once

#include "protocol/request.h"

enum global_option {
	GLOBAL_OPTION_SOCKET,
	GLOBAL_OPTION_JSON,
	GLOBAL_OPTION_FIELD,
	GLOBAL_OPTION_BEST_EFFORT,
	GLOBAL_OPTION_HELP,
	GLOBAL_OPTION_VERSION,
};

extern const struct option_table global_option_table;

/* The types of event, ending in NULL. */
extern const char *const event_types[];

/* The command after `previous`, the first after NULL, and NULL after the last. */
const struct request_spec *catalogue_next(const struct request_spec *previous);

/* What follows `noun` in the command's name: "" or a verb. NULL if the name begins otherwise. */
const char *catalogue_verb(const struct request_spec *command, const char *noun);

/* The command that the words begin with, and in `taken` how many its name takes; or NULL. */
const struct request_spec *catalogue_find(char *const *words, size_t count, size_t *taken);

/* Whether the command's last argument is `-- COMMAND...`. */
bool catalogue_takes_program(const struct request_spec *command);

/* Whether any command's name begins with this word. */
bool catalogue_has_noun(const char *noun);

/* An argument that only oozectl takes, after those of the request; or NULL. */
const struct field *catalogue_short_form(const struct request_spec *command);

/* Appends the command's name and arguments: `text set NAME [WORDS]`. */
void catalogue_usage(const struct request_spec *command, struct buffer *buffer);

/* The heading for the table's options that have this purpose, or NULL if there are none. */
const char *catalogue_heading(const struct option_table *table, enum purpose purpose);

/* Appends how the option is written: `--size SIZE`, or on the wire `size=SIZE`. */
void catalogue_option_usage(const struct field *option, bool wire, struct buffer *buffer);

/* What help calls the option's value, such as FILE; "" for a flag. */
const char *catalogue_placeholder(const struct field *option);
