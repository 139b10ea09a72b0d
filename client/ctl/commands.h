/*
 * oozectl's commands, and what they share.
 *
 * Shell scripts run oozectl in loops, so it links nothing but libc. The commands that need more
 * live in oozectl-full, built from the same sources, which oozectl replaces itself with.
 */
#pragma once

#include <stdbool.h>

#include "client/ooze.h"
#include "protocol/request.h"

enum exit_status {
	STATUS_DONE = 0,
	STATUS_NO = 1,
	STATUS_INVALID = 2,
	STATUS_NOT_FOUND = 3,
	STATUS_UNREACHABLE = 4,
	STATUS_REFUSED = 5,
	STATUS_TIMEOUT = 6,
};

struct context {
	char **argv; /* the whole command line, as it came */
	const struct request_spec *command;
	const char *socket_path;
	const char *field; /* --field, or NULL */
	bool json;
	bool best_effort;
	struct ooze *ooze; /* NULL until context_connect(); main() destroys it */
};

/* Makes `context->ooze`, a blocking connection. Returns an exit status, having said why not. */
int context_connect(struct context *context);

/* The same with flags of ooze_connect(). */
int context_connect_with(struct context *context, unsigned flags);
void context_disconnect(struct context *context);

/* Says why ooze_connect() failed with `error`, and returns the exit status for it. */
int context_fail_to_connect(const struct context *context, int error);

/* Asks for the status, and says on stderr if the overlay is not visible. */
void context_warn_if_unseen(const struct context *context);

/* Says why a call on `context->ooze` failed with `error`, and returns the exit status for it. */
int context_fail(const struct context *context, int error);

/* The exit status for one of libooze's errors. */
int status_for_error(int error);

/* Writes `oozectl: ` and a line to stderr, and returns `status`. */
int complain(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
int complain_of(const struct problem *problem);
int complain_of_memory(void);
int refuse_best_effort(const char *question);

/* Whether a request puts something on the screen, and whether its answer can be "not ready". */
bool request_shows(const struct request *request);
bool request_asks_if_ready(const struct request *request);

/* What a request makes `owned` is gone as soon as oozectl is, which deserves a word. */
bool request_is_owned(const struct request *request);
void warn_of_owned(void);

struct pair {
	const char *key;
	const char *value;
};

/* Prints one line of fields, as --json and --field ask, and flushes it. Returns an exit status. */
int print_pairs(const struct context *context, const struct pair *pairs, size_t count);

/* The same for an event, and for the last reply on `context->ooze`. */
int print_event(const struct context *context, const struct ooze_message *event);
int print_reply(const struct context *context, bool listing);

/* Writes the text to standard output, and finishes the buffer. Returns an exit status. */
int print_buffer(struct buffer *text);

/* Returns 0 or a negative errno. */
int write_all(int fd, const void *bytes, size_t size);

/*
 * A command gets the words after its name, ending in NULL, with the global options and --help
 * already taken out. It returns the exit status.
 */
typedef int command_function(struct context *context, int argc, char **argv);

command_function command_batch;
command_function command_relay;
command_function command_request;
command_function command_timer_hold;
command_function command_timer_wait;
command_function command_watch;

/* In oozectl-full; in oozectl each of these hands over to it. */
command_function command_demo;
command_function command_device_watch;
command_function command_doctor;
command_function command_image_set;
command_function command_record;
command_function command_snapshot;
command_function command_wall_load;
