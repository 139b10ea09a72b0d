/*
 * `timer hold`. The command is the user's film or game, so it runs whatever the daemon does, and
 * the hold is made again whenever the daemon or the timer comes back.
 */
#include <poll.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/ctl/command.h"
#include "client/ctl/process/child.h"

#define FIRST_ANSWER_MS 1000
#define BEST_EFFORT_ANSWER_MS 120
#define SILENCE_MS 5000

struct hold {
	struct context *context;
	const char *pattern;
	int ticket;  /* of the hold that was asked for last */
	bool wanted; /* it has been asked for, and neither refused nor lost */
	int status;  /* of the first answer; -1 until that comes */
};

static void note_answer(struct hold *hold, int error, const char *why)
{
	hold->wanted = error >= 0;
	if (hold->status >= 0)
		return;
	hold->status = status_for_error(error);
	if (error < 0 && !(hold->status == STATUS_UNREACHABLE && hold->context->best_effort))
		complain(0, "cannot hold '%s': %s", hold->pattern, why);
}

static void ask(struct hold *hold)
{
	hold->wanted = true;
	hold->ticket = ooze_timer_hold(hold->context->ooze, hold->pattern);
	if (hold->ticket < 0)
		note_answer(hold, hold->ticket, ooze_error(hold->context->ooze));
}

static void handle(void *data, const struct ooze_message *message)
{
	struct hold *hold = data;
	enum ooze_message_kind kind = ooze_message_kind(message);
	const char *text = ooze_message_text(message);

	if (kind == OOZE_REPLY && ooze_message_ticket(message) == hold->ticket)
		note_answer(hold, ooze_message_result(message), text);
	else if (kind == OOZE_DISCONNECTED ||
		 (kind == OOZE_EVENT && strcmp(text, "timer.cancelled") == 0))
		hold->wanted = false;
	else if (!hold->wanted && (kind == OOZE_CONNECTED || strcmp(text, "timer.started") == 0))
		ask(hold);
}

static int begin_hold(struct hold *hold, int patience_ms)
{
	int status = context_connect_with(hold->context, OOZE_NONBLOCK | OOZE_RECONNECT);
	if (status != STATUS_DONE)
		return status;

	struct ooze *ooze = hold->context->ooze;
	ooze_set_handler(ooze, handle, hold);
	ooze_watch(ooze, hold->pattern);
	ask(hold);
	int error =
		ooze_sync(ooze, hold->context->best_effort ? BEST_EFFORT_ANSWER_MS : patience_ms);
	if (hold->status < 0) {
		note_answer(hold, error, ooze_error(ooze));
		hold->wanted = true; /* the request is still on its way */
	}
	return hold->status;
}

static int run_program(struct ooze *ooze, char **program)
{
	struct child child;
	int status = 0;

	if (!ooze || child_start(&child, program) < 0)
		child_exec(program);

	struct pollfd sources[] = {{child.signal_fd, POLLIN, 0}, {ooze_fd(ooze), POLLIN, 0}};
	while (waitpid(child.pid, &status, WNOHANG) == 0) {
		poll(sources, 2, -1);
		child_pass_signal(&child);
		ooze_dispatch(ooze, 0);
	}
	close(child.signal_fd);
	return child_exit_status(status);
}

int command_timer_hold(struct context *context, const struct arguments *arguments)
{
	struct hold hold = {.context = context, .pattern = arguments->operands[0], .status = -1};
	int status = begin_hold(&hold, arguments->program ? FIRST_ANSWER_MS : SILENCE_MS);

	if (arguments->program)
		return run_program(context->ooze, arguments->program);
	if (status != STATUS_DONE)
		return status;
	for (;;)
		ooze_dispatch(context->ooze, -1);
}
