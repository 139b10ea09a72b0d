/*
 * The meter's side of the conversation with the daemon: may the game play now?
 *
 * Each answer comes from reading the timer, and events only prompt a reading, so nothing depends on
 * having seen them all. Everything that the meter makes in the daemon ends with its connection.
 * Its exclusive run keeps other meters out, so time that is not to be charged is a hold.
 */
#pragma once

#include <stdint.h>

#include "client/ooze.h"
#include "common/problem.h"

#define CONTINUE_SUFFIX "/continue"

enum verdict {
	VERDICT_NONE,
	VERDICT_PLAY,
	VERDICT_FREE,
	VERDICT_PAUSED,
	VERDICT_SILENT,   /* the daemon does not answer, or will not run the timer just now */
	VERDICT_CONTINUE, /* no credit, and the countdown runs */
	VERDICT_GAME_OVER,
	VERDICT_REFUSED, /* this timer cannot be metered */
};

/* What a standby must know of the timer. */
struct credit_history {
	bool admitted;     /* the daemon has let this meter run it */
	bool pays_in_full; /* the draw socket allows neither holds nor refunds */
	bool free;
};

struct credit {
	const char *socket_path;
	const char *name;
	const char *tag; /* or NULL */
	int64_t continue_ns;
	int patience_ms;    /* how long the daemon may be silent */
	int64_t give_up_ns; /* until then, the last game's meter may still have the timer */
	struct credit_history *history;
	struct problem reason; /* of the last verdict, for the log */

	struct credit_connection {
		struct ooze *ooze; /* NULL while there is none */
		bool running;
		bool holding;
		bool keeping_input;
		bool charging;       /* at the last reading */
		int64_t refund_ns;   /* the game has been charged since then for nothing; or 0 */
		bool offered;        /* the countdown has been started */
		int64_t deadline_ns; /* its end, if the daemon had no room for it; otherwise 0 */
	} connection;
};

/* Connects if need be, runs the timer, and starts or removes the countdown. */
enum verdict credit_check(struct credit *credit);

/* Charges from now on. */
void credit_charge(struct credit *credit);

/* Charges nothing from now on, and refunds the time since `since_ns` unless that is 0. */
void credit_waive(struct credit *credit, int64_t since_ns);

/* Keeps all input from the game, or lets it through again. */
void credit_keep_input(struct credit *credit, bool keep);

/* Ends the run, and the keeping. Returns false if the daemon is silent, and owes a refund. */
bool credit_stop(struct credit *credit);

/* Whether this meter's countdown is still there, at zero. */
bool credit_shows_game_over(struct credit *credit);

void credit_disconnect(struct credit *credit);
