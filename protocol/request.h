/* The requests: their table, and the parser that works from it. */
#pragma once

#include "protocol/options.h"
#include "protocol/words.h"

enum request_id {
	REQUEST_TIMER_START,
	REQUEST_TIMER_ADD,
	REQUEST_TIMER_SET,
	REQUEST_TIMER_PAUSE,
	REQUEST_TIMER_RESUME,
	REQUEST_TIMER_CANCEL,
	REQUEST_TIMER_GET,
	REQUEST_TIMER_LIST,
	REQUEST_TIMER_HOLD,
	REQUEST_TIMER_RELEASE,
	REQUEST_TIMER_WAIT,
	REQUEST_TIMER_USE,
	REQUEST_TIMER_RUN,
	REQUEST_TAKINGS_LIST,
	REQUEST_TAKINGS_TOTAL,
	REQUEST_STORAGE_ACKNOWLEDGE,
	REQUEST_IMAGE_SET,
	REQUEST_IMAGE_REMOVE,
	REQUEST_IMAGE_LIST,
	REQUEST_TEXT_SET,
	REQUEST_TEXT_GET,
	REQUEST_TEXT_LIST,
	REQUEST_TEXT_REMOVE,
	REQUEST_PICTURE_SET,
	REQUEST_PICTURE_GET,
	REQUEST_PICTURE_LIST,
	REQUEST_PICTURE_REMOVE,
	REQUEST_BOX_SET,
	REQUEST_BOX_GET,
	REQUEST_BOX_LIST,
	REQUEST_BOX_REMOVE,
	REQUEST_GAUGE_SET,
	REQUEST_GAUGE_GET,
	REQUEST_GAUGE_LIST,
	REQUEST_GAUGE_REMOVE,
	REQUEST_POINTER_MOVE,
	REQUEST_POINTER_SET,
	REQUEST_POINTER_GET,
	REQUEST_POINTER_LIST,
	REQUEST_POINTER_REMOVE,
	REQUEST_DEVICE_LIST,
	REQUEST_ACTIVITY,
	REQUEST_CONE_SET,
	REQUEST_CONE_GET,
	REQUEST_CONE_LIST,
	REQUEST_CONE_REMOVE,
	REQUEST_CONE_REGION,
	REQUEST_WALL_SET,
	REQUEST_WALL_ADD,
	REQUEST_WALL_LIST,
	REQUEST_WALL_REMOVE,
	REQUEST_TARGET_SET,
	REQUEST_TARGET_LIST,
	REQUEST_TARGET_REMOVE,
	REQUEST_SEES,
	REQUEST_SPACE_SET,
	REQUEST_SPACE_LIST,
	REQUEST_SPACE_REMOVE,
	REQUEST_WATCH,
	REQUEST_BEGIN,
	REQUEST_COMMIT,
	REQUEST_CLEAR,
	REQUEST_RELOAD,
	REQUEST_STATUS,
	REQUEST_SNAPSHOT,
	REQUEST_CLOCK_ADVANCE,
	REQUEST_CLOCK_STEP,
	REQUEST_DISPLAY_OBJECTS,
	REQUEST_DISPLAY_LEND,
	REQUEST_WINDOW_ATTACH,
	REQUEST_COUNT,
};

enum request_flag {
	FLAG_QUESTION = 1 << 0, /* changes nothing; invalid in a batch */
	FLAG_LISTING = 1 << 1,  /* answers with `item` lines */
	FLAG_CONTROL = 1 << 2,  /* acts on the connection or the daemon; invalid in a batch */
	FLAG_SHOWS = 1 << 3,    /* can put something on the screen */
	FLAG_OPTIONAL = 1 << 4, /* its last argument may be left out */
	FLAG_REPEATS = 1 << 5,  /* its last argument may be repeated */
	FLAG_INTERNAL = 1 << 6, /* of use to libooze only */
};

#define REQUEST_ARGUMENTS_MAX 3

struct request_spec {
	const char *name; /* one word, or two with a space between */
	const char *help;
	unsigned flags;
	const struct option_table *options;            /* NULL if it has none */
	struct field arguments[REQUEST_ARGUMENTS_MAX]; /* those in use have a name */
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

size_t request_spec_argument_count(const struct request_spec *spec);

/* Appends the name and the arguments: `timer start NAME DURATION`. */
void request_spec_usage(const struct request_spec *spec, struct buffer *buffer);

/* Finds the request that the words begin with, and returns how many of them its name takes. */
int request_find(char *const *words, size_t count, enum request_id *id, struct problem *problem);

int request_parse(struct request *request, char *const *words, size_t count,
		  struct problem *problem);

/* The same in two steps, for whoever must know which request it is before parsing it. */
int request_identify(struct request *request, char *const *words, size_t count,
		     struct problem *problem);
int request_parse_rest(struct request *request, char *const *words, size_t count,
		       struct problem *problem);
