/* `meter`: its command line. The work is done in client/meter/. */
#include "client/meter/meter.h"

#include <errno.h>
#include <unistd.h>

#include "client/ctl/command.h"
#include "client/ctl/next-step.h"
#include "client/ctl/process/child.h"
#include "client/meter/credit.h"
#include "common/clock.h"
#include "protocol/limit.h"

#define DEFAULT_CONTINUE_NS (10 * NS_PER_SECOND)
#define DEFAULT_KILL_AFTER_NS (5 * NS_PER_SECOND)

static int check_arguments(const struct arguments *arguments)
{
	bool command = arguments->program && arguments->program[0];
	int games = command + !!arguments_value(arguments, "pid") +
		    !!arguments_value(arguments, "launcher");
	int room = LIMIT_NAME_BYTES - (int)strlen(CONTINUE_SUFFIX);
	const char *path = arguments_text(arguments, "while");

	if (games != 1)
		return complain(STATUS_INVALID, "meter takes exactly one of '-- COMMAND...', "
						"'--pid PID' and '--launcher PID'");
	if (strlen(arguments->operands[0]) > (size_t)room)
		return complain(STATUS_INVALID,
				"the timer's name may have %d bytes, to leave room "
				"for '" CONTINUE_SUFFIX "'",
				room);
	if (path && command)
		return complain(STATUS_INVALID, "--while goes with --pid or --launcher");
	if (path && access(path, F_OK) < 0) {
		next_step_for_file(path);
		return complain(STATUS_NOT_FOUND, "--while: '%s': %s", path, strerror(errno));
	}
	return STATUS_DONE;
}

static int64_t duration_ns(const struct arguments *arguments, const char *name, int64_t default_ns)
{
	const struct value *value = arguments_value(arguments, name);

	return value ? value->duration_ns : default_ns;
}

int command_meter(struct context *context, const struct arguments *arguments)
{
	int status = check_arguments(arguments);
	if (status != STATUS_DONE)
		return status;

	const struct value *launcher = arguments_value(arguments, "launcher");
	const struct value *pid = launcher ? launcher : arguments_value(arguments, "pid");
	struct meter_options options = {
		.socket_path = context->socket_path,
		.timer = arguments->operands[0],
		.kind = launcher ? GAME_LAUNCHER : GAME_PROCESS,
		.pid = pid ? (pid_t)pid->integer : 0,
		.while_path = arguments_text(arguments, "while"),
		.quit = arguments_text(arguments, "quit"),
		.tag = arguments_text(arguments, "tag"),
		.continue_ns = duration_ns(arguments, "continue", DEFAULT_CONTINUE_NS),
		.grace_ns = duration_ns(arguments, "grace", 0),
		.kill_after_ns = duration_ns(arguments, "kill-after", DEFAULT_KILL_AFTER_NS),
		.exec = child_exec,
	};
	if (!pid) {
		options.kind = GAME_CHILD;
		options.command = arguments->program;
	}

	struct problem problem;
	status = meter_run(&options, &problem);
	if (status >= 0)
		return child_exit_status(status);
	if (status == -EACCES && access(context->socket_path, W_OK) < 0)
		next_step_suggest(STEP_JOIN("ooze"), "");
	else if (status == -ENOENT)
		next_step_suggest("{oozectl} timer list", "");
	next_step_for_problem(&problem);
	next_step_print(status_for_error(status));
	return status_for_error(status);
}
