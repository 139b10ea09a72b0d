#include "client/ctl/context.h"

#include <grp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/text.h"
#include "protocol/limit.h"

/* Leaves the rest of the promised 200 ms for starting and ending the process. */
#define BEST_EFFORT_TIMEOUT_MS 120

int complain(int status, const char *format, ...)
{
	char printable[2048];
	va_list arguments;

	va_start(arguments, format);
	text_format_printable(printable, sizeof(printable), format, arguments);
	va_end(arguments);
	fprintf(stderr, "oozectl: %s\n", printable);
	if (status != STATUS_DONE)
		next_step_print(status);
	return status;
}

int complain_of(const struct problem *problem)
{
	next_step_for_problem(problem);
	return complain(status_for_error(problem->error), "%s", problem->message);
}

int complain_of_memory(void)
{
	return complain(STATUS_REFUSED, "out of memory");
}

int refuse_best_effort(const char *question)
{
	return complain(STATUS_INVALID, "--best-effort cannot go with '%s', which asks a question",
			question);
}

int status_for_error(int error)
{
	switch (error) {
	case -EBUSY:
		return STATUS_NO;
	case -EINVAL:
	case -ENAMETOOLONG:
		return STATUS_INVALID;
	case -ENOENT:
		return STATUS_NOT_FOUND;
	case -E2BIG:
	case -EACCES:
	case -EIO:
	case -ENOMEM:
		return STATUS_REFUSED;
	case -ETIME:
		return STATUS_TIMEOUT;
	default:
		return error >= 0 ? STATUS_DONE : STATUS_UNREACHABLE;
	}
}

static const char *socket_group(const char *path)
{
	struct stat file;
	const struct group *group = stat(path, &file) == 0 ? getgrgid(file.st_gid) : NULL;

	return group ? group->gr_name : "ooze";
}

int context_fail_to_connect(const struct context *context, int error)
{
	const char *path = context->socket_path;
	int status = status_for_error(error);

	if (status == STATUS_UNREACHABLE && context->best_effort)
		return status;
	if (error == -EACCES) {
		const char *group = socket_group(path);

		if (strcmp(group, "ooze") == 0 || strcmp(group, "ooze-draw") == 0)
			next_step_suggest(STEP_JOIN("{}"), group);
		else
			next_step_suggest("ls -l {}", path);
		return complain(status,
				"no permission on %s: join the group '%s', then log in again", path,
				group);
	}
	if (error == -ENOTCONN) {
		if (strcmp(path, DEFAULT_SOCKET_PATH) != 0)
			next_step_suggest(
				"unset OOZE_SOCKET; oozectl status   # asks at the usual socket",
				"");
		else if (access("/run/systemd/system", F_OK) == 0)
			next_step_suggest("sudo systemctl enable --now oozed", "");
		return complain(status, "no daemon is listening at %s; is oozed running?", path);
	}
	return complain(status, "cannot connect to '%s': %s", path, strerror(-error));
}

int context_connect_with(struct context *context, unsigned flags)
{
	int error = context->ooze ? 0 : ooze_connect(context->socket_path, flags, &context->ooze);

	if (error)
		return context_fail_to_connect(context, error);
	if (context->best_effort)
		ooze_set_timeout(context->ooze, BEST_EFFORT_TIMEOUT_MS);
	return STATUS_DONE;
}

int context_connect(struct context *context)
{
	return context_connect_with(context, 0);
}

void context_disconnect(struct context *context)
{
	ooze_destroy(context->ooze);
	context->ooze = NULL;
}

struct problem context_problem(const struct context *context, int error)
{
	struct ooze *ooze = context->ooze;
	struct problem problem;

	problem_set(&problem, error, "%s", ooze_error(ooze));
	if (status_for_error(error) == STATUS_UNREACHABLE || !ooze_reply(ooze) ||
	    ooze_message_result(ooze_reply(ooze)) != error || ooze_error_get(ooze, NULL) < 0)
		return problem;

	const struct ooze_fields *fields = reply_fields(ooze);
	problem.id = (int)error_id_parse(ooze_fields_text(fields, "cause"));
	snprintf(problem.subject, sizeof(problem.subject), "%s", fields_text(fields, "subject"));
	return problem;
}

int context_fail(const struct context *context, int error)
{
	int status = status_for_error(error);

	/* "No" is an answer, which a script tests for: it is no more an error than grep's. */
	if (status == STATUS_NO || (status == STATUS_UNREACHABLE && context->best_effort))
		return status;

	struct problem problem = context_problem(context, error);
	return complain_of(&problem);
}

const struct ooze_fields *context_ask_screen(struct ooze *ooze, const char *screen)
{
	char question[LIMIT_NAME_BYTES + 32];

	if (*screen == '\0')
		return ooze_status(ooze) < 0 ? NULL : reply_fields(ooze);
	snprintf(question, sizeof(question), "screen list %s", screen);
	return ooze_request(ooze, question, NULL) < 0 ? NULL
						      : ooze_message_item(ooze_reply(ooze), 0);
}

void context_warn_if_unseen(const struct context *context, const char *screen)
{
	const struct ooze_fields *status =
		context->best_effort ? NULL : context_ask_screen(context->ooze, screen);

	if (!status)
		return;

	const char *reason = ooze_fields_text(status, "reason");
	const char *detail = ooze_fields_text(status, "detail");
	if (!ooze_fields_flag(status, "visible"))
		complain(0, "warning: the overlay cannot be seen (%s): %s; see 'oozectl doctor'",
			 reason ? reason : "unknown", detail ? detail : "no more is known");
}
