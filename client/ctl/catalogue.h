/*
 * Every command of oozectl: the requests of the protocol's table, and its own, described the same
 * way. Parsing, help, completion and the manual all work from this.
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

enum watch_option {
	WATCH_OPTION_EVENT,
	WATCH_OPTION_EXEC,
	WATCH_OPTION_RECONNECT,
	WATCH_OPTION_COUNT,
};

enum demo_option {
	DEMO_OPTION_RECORD,
};

enum record_option {
	RECORD_OPTION_FPS,
};

extern const struct option_table global_option_table;
extern const struct option_table watch_option_table;
extern const struct option_table demo_option_table;
extern const struct option_table record_option_table;

/* The types of event, ending in NULL. */
extern const char *const event_types[];

/* The command after `previous`, the first after NULL, and NULL after the last. */
const struct request_spec *catalogue_next(const struct request_spec *previous);

/* What follows `noun` in the command's name: "" or a verb. NULL if the name begins otherwise. */
const char *catalogue_verb(const struct request_spec *command, const char *noun);

/* The command that the words begin with, and in `taken` how many its name takes; or NULL. */
const struct request_spec *catalogue_find(char *const *words, size_t count, size_t *taken);

/* Whether any command's name begins with this word. */
bool catalogue_has_noun(const char *noun);

/* Appends how the option is written: `--size SIZE`, or on the wire `size=SIZE`. */
void catalogue_option_usage(const struct field *option, bool wire, struct buffer *buffer);

/* What help calls the option's value, such as FILE; "" for a flag. */
const char *catalogue_placeholder(const struct field *option);
