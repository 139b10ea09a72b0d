/* The requests: the table that protocol/ooze.toml gives, and the parser that works from it. */
#pragma once

#include "protocol/options.h"
#include "protocol/words.h"

enum request_flag {
	FLAG_QUESTION = 1 << 0,   /* changes nothing; invalid in a batch */
	FLAG_LISTING = 1 << 1,    /* answers with `item` lines */
	FLAG_CONTROL = 1 << 2,    /* acts on the connection or the daemon; invalid in a batch */
	FLAG_SHOWS = 1 << 3,      /* can put something on the screen */
	FLAG_OPTIONAL = 1 << 4,   /* its last argument may be left out */
	FLAG_REPEATS = 1 << 5,    /* its last argument may be repeated */
	FLAG_INTERNAL = 1 << 6,   /* of use to libooze only */
	FLAG_DURABLE = 1 << 7,    /* may change what is stored */
	FLAG_PAYLOAD = 1 << 8,    /* bytes follow the line */
	FLAG_DESCRIPTOR = 1 << 9, /* a file descriptor comes with the line */
};

struct request_spec {
	const char *name;  /* one word, or two with a space between */
	const char *usage; /* the name and the arguments: `timer start NAME DURATION` */
	const char *help;
	enum noun noun;
	enum right rights;
	unsigned flags;
	const struct option_table *options; /* NULL if it has none */
	struct option_table answers;        /* the fields of its reply, and of its items */
	struct field arguments[REQUEST_ARGUMENTS_MAX];
	size_t argument_count;
};

extern const struct request_spec request_table[REQUEST_COUNT];

/* All zeroes is empty. One can be used for line after line; its texts point into the words. */
struct request {
	enum request_id id;
	const struct request_spec *spec; /* set as soon as the name is known, even on failure */
	size_t name_words;
	struct value *arguments;
	size_t argument_count;
	size_t argument_capacity;
	struct options options;
};

void request_finish(struct request *request);

/* An option by its key, whichever request it is. One that was not given is NULL, "" or false. */
const struct value *request_option(const struct request *request, const char *key);
const char *request_text(const struct request *request, const char *key);
bool request_flag(const struct request *request, const char *key);

/* What it takes to make this request with these options. To say no to a flag takes nothing. */
enum right request_rights(const struct request *request);

/* What follows `word` in a request's name: "" or a verb. NULL if the name begins otherwise. */
const char *request_verb(const char *name, const char *word);

/* Finds the request that the words begin with, and returns how many of them its name takes. */
int request_find(char *const *words, size_t count, enum request_id *id, struct problem *problem);

int request_parse(struct request *request, char *const *words, size_t count,
		  struct problem *problem);
