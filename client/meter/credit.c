#include "client/meter/credit.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "client/meter/log.h"
#include "common/clock.h"
#include "protocol/limit.h"

struct reading {
	struct ooze_timer timer;
	bool missing;
	bool persistent;
	bool metered;
	bool paused; /* by someone else */
};

struct countdown_name {
	char text[LIMIT_NAME_BYTES + 1];
};

static struct countdown_name countdown_name(const struct credit *credit)
{
	struct countdown_name name;

	snprintf(name.text, sizeof(name.text), "%s" CONTINUE_SUFFIX, credit->name);
	return name;
}

void credit_disconnect(struct credit *credit)
{
	ooze_destroy(credit->connection.ooze);
	credit->connection = (struct credit_connection){0};
}

static int connect_and_watch(struct credit *credit)
{
	struct ooze **ooze = &credit->connection.ooze;
	bool fresh = !*ooze;
	int error = fresh ? ooze_connect(credit->socket_path, 0, ooze) : 0;

	if (error == -EACCES)
		return problem_set(&credit->reason, error,
				   "no permission on the daemon's socket: join the group 'ooze'");
	if (error)
		return problem_set(&credit->reason, error, "cannot reach the daemon: %s",
				   error == -ENOTCONN ? "is oozed running?" : strerror(-error));
	ooze_set_timeout(*ooze, credit->patience_ms);
	ooze_dispatch(*ooze, 0);
	return fresh ? ooze_watch(*ooze, credit->name) : 0;
}

static int request(struct credit *credit, const char *verb, const char *options)
{
	char line[LIMIT_NAME_BYTES + 64];

	snprintf(line, sizeof(line), "timer %s %s %s", verb, credit->name, options);
	return ooze_request(credit->connection.ooze, line, NULL);
}

static int start_run(struct credit *credit)
{
	const struct ooze_option options[] = {
		OOZE_FLAG("exclusive"), OOZE_TEXT("tag", credit->tag ? credit->tag : ""), OOZE_END};

	return ooze_timer_run_with(credit->connection.ooze, credit->name, options);
}

static int read_timer(struct credit *credit, struct reading *reading)
{
	struct credit_connection *connection = &credit->connection;
	int error = ooze_timer_get(connection->ooze, credit->name, &reading->timer);

	if (error < 0)
		return error;

	const struct ooze_fields *fields = ooze_message_fields(ooze_reply(connection->ooze));
	double holds = ooze_fields_number(fields, "holds", 0);
	credit->history->free = ooze_fields_flag(fields, "free");
	connection->running &= ooze_fields_number(fields, "runs", 0) > 0;
	connection->holding &= holds > 0;
	connection->charging = connection->running && reading->timer.state == OOZE_TIMER_RUNNING;
	reading->persistent = ooze_fields_flag(fields, "persist");
	reading->metered = ooze_fields_flag(fields, "metered");
	reading->paused = connection->holding ? ooze_fields_flag(fields, "halted") || holds > 1
					      : reading->timer.state != OOZE_TIMER_RUNNING;
	return 0;
}

/* With a refund, call it only when the daemon has just answered: `ago` counts from its arrival. */
static int stop_run(struct credit *credit)
{
	struct credit_connection *connection = &credit->connection;
	char ago[32] = "";

	if (connection->refund_ns && !credit->history->pays_in_full)
		snprintf(ago, sizeof(ago), "ago=%lldms",
			 (long long)((clock_now_ns() - connection->refund_ns) / NS_PER_MS));
	connection->running = connection->charging = false;
	connection->refund_ns = 0;

	int error = request(credit, "stop", ago);
	credit->history->pays_in_full |= error == -EACCES;
	return error == -EACCES ? request(credit, "stop", "") : error;
}

/* A timer that is not metered would run on after the game, and after a power cut. */
static int run_timer(struct credit *credit, struct reading *reading)
{
	int error = credit->connection.refund_ns ? stop_run(credit) : 0;

	if (!error)
		error = start_run(credit);
	if (!error && !reading->metered)
		error = request(credit, "set", "metered force");
	if (error)
		return error;

	/* The last game's GAME OVER may still be on the screen. */
	if (!credit->history->admitted)
		ooze_timer_cancel(credit->connection.ooze, countdown_name(credit).text);
	credit->connection.running = credit->history->admitted = true;
	return read_timer(credit, reading);
}

/* The looks are those of `[style continue]`, if there is one. */
static int start_countdown(struct credit *credit)
{
	static const struct ooze_option styled[] = {OOZE_FLAG("owned"), OOZE_FLAG("keep"),
						    OOZE_TEXT("style", "continue"), OOZE_END};
	static const struct ooze_option usual[] = {
		OOZE_FLAG("owned"),
		OOZE_FLAG("keep"),
		OOZE_TEXT("shape", "ring"),
		OOZE_TEXT("size", "35%"),
		OOZE_TEXT("label", "Insert a coin to continue"),
		OOZE_TEXT("expired-label", "Game over"),
		OOZE_END,
	};
	struct credit_connection *connection = &credit->connection;
	struct ooze *ooze = connection->ooze;
	struct countdown_name name = countdown_name(credit);
	double seconds = (double)credit->continue_ns / NS_PER_SECOND;
	int error = ooze_timer_start(ooze, name.text, seconds, styled);

	if (error < 0 && ooze_reply(ooze))
		error = ooze_timer_start(ooze, name.text, seconds, usual);
	if (error < 0 && !ooze_reply(ooze))
		return error;
	if (error < 0)
		meter_log("the countdown cannot be shown: %s", ooze_error(ooze));
	connection->deadline_ns = error < 0 ? clock_now_ns() + credit->continue_ns : 0;
	connection->offered = true;
	return 0;
}

/* Returns 1 if the countdown has run out, 0 if not, or a negative errno. */
static int read_countdown(struct credit *credit)
{
	struct credit_connection *connection = &credit->connection;
	struct ooze_timer timer;

	if (!connection->offered)
		return 0;
	if (connection->deadline_ns)
		return clock_now_ns() >= connection->deadline_ns;

	int error = ooze_timer_get(connection->ooze, countdown_name(credit).text, &timer);
	connection->offered = error != -ENOENT;
	if (error < 0)
		return error == -ENOENT ? 0 : error;
	return timer.remaining == 0;
}

static int cancel_countdown(struct credit *credit)
{
	credit->connection.offered = false;
	int error = ooze_timer_cancel(credit->connection.ooze, countdown_name(credit).text);
	return error == -ENOENT ? 0 : error;
}

static enum verdict say(struct credit *credit, enum verdict verdict, const char *state)
{
	problem_set(&credit->reason, 0, "'%s' %s", credit->name, state);
	return verdict;
}

static enum verdict judge(struct credit *credit, const struct reading *reading, bool too_late)
{
	enum verdict empty = too_late ? VERDICT_GAME_OVER : VERDICT_CONTINUE;

	if (reading->missing)
		return say(credit, empty, "has been cancelled");
	if (credit->history->free)
		return say(credit, VERDICT_FREE, "is free");
	if (reading->timer.remaining == 0)
		return say(credit, empty, too_late ? "got no coin in time" : "is empty");
	if (reading->paused)
		return say(credit, VERDICT_PAUSED, "is paused or held");
	problem_set(&credit->reason, 0, "'%s' has %s left", credit->name, reading->timer.text);
	return VERDICT_PLAY;
}

/* A daemon that hangs goes on charging, so the connection is kept to claim that time back. */
static enum verdict fail(struct credit *credit, int error)
{
	struct credit_connection *connection = &credit->connection;
	bool refused = connection->ooze ? ooze_reply(connection->ooze) != NULL
					: error == -EACCES || error == -ENAMETOOLONG;

	if (connection->ooze)
		problem_set(&credit->reason, error, "%s", ooze_error(connection->ooze));
	if (error != -ETIMEDOUT)
		credit_disconnect(credit);
	else if (connection->running && !connection->refund_ns)
		connection->refund_ns =
			clock_now_ns() -
			(connection->charging ? 0 : credit->patience_ms * NS_PER_MS);
	if (refused && !credit->history->admitted &&
	    (error != -EBUSY || clock_now_ns() >= credit->give_up_ns))
		return VERDICT_REFUSED;
	return credit->history->free && !refused ? VERDICT_FREE : VERDICT_SILENT;
}

enum verdict credit_check(struct credit *credit)
{
	struct credit_connection *connection = &credit->connection;
	struct reading reading = {0};

	/* The countdown is read first, so that a coin in its last instant counts. */
	int error = connect_and_watch(credit);
	int too_late = error < 0 ? error : read_countdown(credit);
	error = too_late < 0 ? too_late : read_timer(credit, &reading);
	if (!error && !reading.persistent && !credit->history->admitted) {
		problem_set(&credit->reason, -EINVAL,
			    "'%s' is not persistent, so a power cut would lose its credit; give it "
			    "'persist'",
			    credit->name);
		return VERDICT_REFUSED;
	}
	if (!error && (!connection->running || connection->refund_ns || !reading.metered))
		error = run_timer(credit, &reading);
	reading.missing = error == -ENOENT && credit->history->admitted;
	if (reading.missing)
		connection->running = connection->charging = credit->history->free = false;
	else if (error)
		return fail(credit, error);

	enum verdict verdict = judge(credit, &reading, too_late);
	error = 0;
	if (verdict == VERDICT_CONTINUE && !connection->offered)
		error = start_countdown(credit);
	else if (verdict != VERDICT_CONTINUE && verdict != VERDICT_GAME_OVER && connection->offered)
		error = cancel_countdown(credit);
	return error < 0 ? fail(credit, error) : verdict;
}

/* A request that times out is still carried out, and any other failure shows at the next check. */
void credit_charge(struct credit *credit)
{
	struct credit_connection *connection = &credit->connection;

	if (!connection->holding)
		return;
	connection->holding = false;
	connection->charging = true;
	request(credit, "release", "");
}

void credit_waive(struct credit *credit, int64_t since_ns)
{
	struct credit_connection *connection = &credit->connection;

	if (connection->holding || credit->history->pays_in_full)
		return;
	if (since_ns) {
		connection->refund_ns = since_ns;
		stop_run(credit);
		connection->running = start_run(credit) == 0;
	}
	credit->history->pays_in_full = request(credit, "hold", "") == -EACCES;
	connection->holding = !credit->history->pays_in_full;
	connection->charging &= !connection->holding;
}

void credit_keep_input(struct credit *credit, bool keep)
{
	struct credit_connection *connection = &credit->connection;

	if (!connection->ooze || connection->keeping_input == keep)
		return;
	connection->keeping_input = keep;
	ooze_request(connection->ooze, keep ? "input keep" : "input release", NULL);
}

bool credit_stop(struct credit *credit)
{
	struct credit_connection *connection = &credit->connection;
	struct reading reading;

	if (connection->refund_ns && read_timer(credit, &reading) == -ETIMEDOUT)
		return false;
	if (connection->running)
		stop_run(credit);
	connection->refund_ns = 0;
	credit_keep_input(credit, false);
	credit_charge(credit); /* a hold would stop the next game's run too */
	return true;
}

bool credit_shows_game_over(struct credit *credit)
{
	return !credit->connection.deadline_ns && read_countdown(credit) == 1;
}
