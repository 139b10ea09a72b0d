/*
 * The meter's side of the conversation with the daemon: may the game play now?
 *
 * Each answer comes from reading the timer, and events only prompt a reading, so nothing depends on
 * having seen them all. Everything that the meter makes in the daemon ends with its connection.
 */
#pragma once

#include "client/ctl/context.h"
#include "protocol/limit.h"

#define CONTINUE_SUFFIX "/continue"

enum verdict {
	VERDICT_NONE,
	VERDICT_PLAY,
	VERDICT_FREE,
	VERDICT_PAUSED,
	VERDICT_SILENT,
	VERDICT_CONTINUE, /* no credit, and the countdown runs */
	VERDICT_GAME_OVER,
	VERDICT_REFUSED, /* this timer cannot be metered */
};

/* What a standby must know of the timer. */
struct credit_history {
	bool resumed; /* the pause flag is cleared once a game, so that an operator can set it */
	bool needs_pause; /* it is not `metered`, so it would run on after the game */
	bool free;
};

struct credit {
	struct context *context; /* holds the connection, while there is one */
	const char *name;
	int64_t continue_ns;
	int patience_ms; /* how long the daemon may be silent */
	struct credit_history *history;
	struct problem reason; /* of the last verdict, for the log */

	/* On this connection: */
	bool running;
	bool offered;        /* the countdown has been started */
	int64_t deadline_ns; /* its end, if the daemon had no room for it; otherwise 0 */
};

/* Connects if need be, runs the timer, and starts or removes the countdown. */
enum verdict credit_check(struct credit *credit);

/* Stops the timer; with `keep_countdown`, "Game over" stays. Returns false if it may still run. */
bool credit_stop(struct credit *credit, bool keep_countdown);

void credit_disconnect(struct credit *credit);
