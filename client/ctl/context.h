/* The running command, its connection, and saying what went wrong. */
#pragma once

#include <stdbool.h>

#include "client/ctl/exit-status.h"
#include "client/ctl/next-step.h"
#include "client/lib/fields.h"
#include "protocol/request.h"

struct context {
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
void context_warn_if_unseen(const struct context *context, const char *screen);

/* A screen's status, until the next request; NULL on failure. The main one's name is empty. */
const struct ooze_fields *context_ask_screen(struct ooze *ooze, const char *screen);

/* Says why a call on `context->ooze` failed with `error`, and returns the exit status for it. */
int context_fail(const struct context *context, int error);

/* The same as a problem, with the identifier that the daemon gives it. It makes a request. */
struct problem context_problem(const struct context *context, int error);

/* The exit status for one of libooze's errors. */
int status_for_error(int error);

/* Writes `oozectl: ` and a line to stderr, and returns `status`. */
int complain(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
int complain_of(const struct problem *problem);
int complain_of_memory(void);
int refuse_best_effort(const char *question);
