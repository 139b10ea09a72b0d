#include "client/ctl/meter/credit.h"

#include <stdio.h>
#include <string.h>

struct reading {
	struct ooze_timer timer;
	bool missing;
	bool persistent;
};

void credit_disconnect(struct credit *credit)
{
	context_disconnect(credit->context);
	credit->running = credit->offered = false;
}

static int connect_and_watch(struct credit *credit)
{
	struct context *context = credit->context;
	bool fresh = !context->ooze;
	int error = fresh ? ooze_connect(context->socket_path, 0, &context->ooze) : 0;

	if (error == -EACCES)
		return problem_set(&credit->reason, error,
				   "no permission on the daemon's socket: join the group 'ooze'");
	if (error)
		return problem_set(&credit->reason, error, "cannot reach the daemon: %s",
				   error == -ENOTCONN ? "is oozed running?" : strerror(-error));
	ooze_set_timeout(context->ooze, credit->patience_ms);
	ooze_dispatch(context->ooze, 0);
	return fresh ? ooze_watch(context->ooze, credit->name) : 0;
}

static int read_timer(struct credit *credit, struct reading *reading)
{
	struct ooze *ooze = credit->context->ooze;
	int error = ooze_timer_get(ooze, credit->name, &reading->timer);

	if (error < 0)
		return error;

	const struct ooze_fields *fields = ooze_message_fields(ooze_reply(ooze));
	reading->persistent = ooze_fields_flag(fields, "persist");
	credit->history->free = ooze_fields_flag(fields, "free");
	credit->history->needs_pause = !ooze_fields_flag(fields, "metered");
	credit->running &= ooze_fields_number(fields, "runs", 1) > 0;
	return 0;
}

static int run_timer(struct credit *credit, struct reading *reading)
{
	struct ooze *ooze = credit->context->ooze;
	char line[sizeof("timer run ") + LIMIT_NAME_BYTES];

	snprintf(line, sizeof(line), "timer run %s", credit->name);
	int error = ooze_request(ooze, line, NULL);
	if (error >= 0 && !credit->history->resumed)
		error = ooze_timer_resume(ooze, credit->name);
	if (error < 0)
		return error;
	credit->running = credit->history->resumed = true;
	return read_timer(credit, reading);
}

/* The looks are those of `[style continue]`, if there is one. */
static int start_countdown(struct credit *credit, const char *name)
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
	struct ooze *ooze = credit->context->ooze;
	double seconds = (double)credit->continue_ns / NS_PER_SECOND;
	int error = ooze_timer_start(ooze, name, seconds, styled);

	if (error < 0 && status_for_error(error) != STATUS_UNREACHABLE)
		error = ooze_timer_start(ooze, name, seconds, usual);
	if (status_for_error(error) == STATUS_UNREACHABLE)
		return error;
	if (error < 0)
		complain(0, "meter: the countdown cannot be shown: %s", ooze_error(ooze));
	credit->deadline_ns = error < 0 ? clock_now_ns() + credit->continue_ns : 0;
	credit->offered = true;
	return 0;
}

/* Returns 1 if the countdown has run out, 0 if not, or a negative errno. */
static int read_countdown(struct credit *credit, const char *name)
{
	struct ooze_timer timer;

	if (!credit->offered)
		return 0;
	if (credit->deadline_ns)
		return clock_now_ns() >= credit->deadline_ns;

	int error = ooze_timer_get(credit->context->ooze, name, &timer);
	credit->offered = error != -ENOENT;
	if (error < 0)
		return error == -ENOENT ? 0 : error;
	return timer.remaining == 0;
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
	if (reading->timer.state != OOZE_TIMER_RUNNING)
		return say(credit, VERDICT_PAUSED, "is paused or held");
	problem_set(&credit->reason, 0, "'%s' has %s left", credit->name, reading->timer.text);
	return VERDICT_PLAY;
}

static enum verdict fail(struct credit *credit, int error)
{
	if (credit->context->ooze)
		problem_set(&credit->reason, error, "%s", ooze_error(credit->context->ooze));
	credit_disconnect(credit);
	if (status_for_error(error) != STATUS_UNREACHABLE && !credit->history->resumed)
		return VERDICT_REFUSED;
	return credit->history->free ? VERDICT_FREE : VERDICT_SILENT;
}

enum verdict credit_check(struct credit *credit)
{
	char countdown[LIMIT_NAME_BYTES + 1];
	struct reading reading = {0};

	snprintf(countdown, sizeof(countdown), "%s" CONTINUE_SUFFIX, credit->name);

	/* The countdown is read first, so that a coin in its last instant counts. */
	int error = connect_and_watch(credit);
	int too_late = error < 0 ? error : read_countdown(credit, countdown);
	error = too_late < 0 ? too_late : read_timer(credit, &reading);
	if (!error && !reading.persistent && !credit->history->resumed) {
		problem_set(&credit->reason, -EINVAL,
			    "'%s' is not persistent, so a power cut would lose its credit; give it "
			    "'persist'",
			    credit->name);
		return VERDICT_REFUSED;
	}
	if (!error && !credit->running)
		error = run_timer(credit, &reading);
	reading.missing = error == -ENOENT && credit->history->resumed;
	if (reading.missing)
		credit->running = credit->history->free = false;
	else if (error)
		return fail(credit, error);

	enum verdict verdict = judge(credit, &reading, too_late);
	error = 0;
	if (verdict == VERDICT_CONTINUE && !credit->offered) {
		error = start_countdown(credit, countdown);
	} else if (verdict != VERDICT_CONTINUE && verdict != VERDICT_GAME_OVER && credit->offered) {
		error = credit->deadline_ns ? 0
					    : ooze_timer_cancel(credit->context->ooze, countdown);
		credit->offered = false;
	}
	return error < 0 ? fail(credit, error) : verdict;
}

bool credit_stop(struct credit *credit, bool keep_countdown)
{
	struct credit_history *history = credit->history;

	if (history->resumed && history->needs_pause) {
		int error = connect_and_watch(credit);
		if (error >= 0)
			error = ooze_timer_pause(credit->context->ooze, credit->name);
		if (error < 0) {
			fail(credit, error);
			return false;
		}
		history->needs_pause = false;
	}

	/* A run ends only with its connection. The hold keeps a late coin whole meanwhile. */
	if (!keep_countdown ||
	    (credit->running && ooze_timer_hold(credit->context->ooze, credit->name) < 0))
		credit_disconnect(credit);
	credit->running = false;
	return true;
}
