/* `watch`: events, printed or handed to a command. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/ctl/command.h"
#include "common/text.h"
#include "protocol/event.h"

struct watch {
	const struct context *context;
	bool filtered; /* by --event */
	bool wanted[EVENT_COUNT];
	const char *command;
	int events_left; /* negative for no end */
	int status;
};

static bool is_wanted(const struct watch *watch, const char *type)
{
	const struct event_spec *event = event_find(type);

	return !watch->filtered || (event && watch->wanted[event - event_table]);
}

/* A mistyped type would wait for ever, so it is refused. */
static int add_types(struct watch *watch, const char *list)
{
	do {
		char type[65];
		size_t length = strcspn(list, ",");
		snprintf(type, sizeof(type), "%.*s", (int)length, list);
		list += length;

		struct nearest nearest = {.word = type};
		bool known = false;
		for (size_t i = 0; i < EVENT_COUNT; i++) {
			const char *name = event_table[i].name;
			if (event_table[i].internal)
				continue;
			nearest_offer(&nearest, name);
			if (text_match(type, name) || text_equal(type, name))
				known = watch->filtered = watch->wanted[i] = true;
		}
		if (!known)
			return complain(STATUS_INVALID, "unknown event '%s'%s", type,
					nearest_hint(&nearest, ""));
	} while (*list++);
	return STATUS_DONE;
}

/* The fields reach the shell as variables only, so that no name or label is ever run as code. */
static void export_field(const char *key, const char *value)
{
	char name[80];

	snprintf(name, sizeof(name), "OOZE_%s", key);
	for (char *at = name; *at; at++) {
		if (*at >= 'a' && *at <= 'z')
			*at = (char)(*at - 'a' + 'A');
		else if (*at == '-')
			*at = '_';
	}
	setenv(name, value, 1);
}

static void run_for(const struct watch *watch, const struct ooze_message *event)
{
	const struct ooze_fields *fields = ooze_message_fields(event);
	pid_t child = fork();

	if (child == 0) {
		for (size_t i = 0; i < ooze_fields_count(fields); i++)
			export_field(ooze_fields_key(fields, i), ooze_fields_value(fields, i));
		export_field("event", ooze_message_text(event));
		export_field("socket", watch->context->socket_path);
		execl("/bin/sh", "sh", "-c", watch->command, NULL);
	}
	if (child <= 0)
		complain(0, "cannot run the command: %s", strerror(errno));
	if (child == 0)
		_exit(127);
	while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
		continue;
}

static void handle(void *data, const struct ooze_message *message)
{
	struct watch *watch = data;

	if (ooze_message_kind(message) != OOZE_EVENT || watch->events_left == 0 ||
	    !is_wanted(watch, ooze_message_text(message)))
		return;
	if (watch->command)
		run_for(watch, message);
	else
		watch->status = print_event(watch->context, message);
	watch->events_left -= watch->events_left > 0;
	if (watch->status != STATUS_DONE)
		watch->events_left = 0;
}

static int follow(struct watch *watch)
{
	struct ooze *ooze = watch->context->ooze;

	/* Polling for nothing still reports a pipe whose reader has left, as `| head -1` does. */
	struct pollfd sources[] = {
		{ooze_fd(ooze), POLLIN, 0},
		{watch->command ? -1 : STDOUT_FILENO, 0, 0},
	};
	int result = sources[0].fd;
	while (result >= 0 && watch->events_left != 0 && !sources[1].revents) {
		poll(sources, 2, -1);
		result = ooze_dispatch(ooze, 0);
	}
	return result < 0 ? context_fail(watch->context, result) : watch->status;
}

/* `--event` may be repeated, and the parsed options keep only the last. */
static int read_types(struct watch *watch, const struct arguments *arguments)
{
	char **argv = arguments->words;
	int status = STATUS_DONE;

	while (*argv && status == STATUS_DONE) {
		struct argument argument;
		argument_read(&argv, arguments->table, &argument, NULL);
		if (argument.option && text_equal(argument.option->name, "event"))
			status = add_types(watch, argument.text);
	}
	return status;
}

int command_watch(struct context *context, const struct arguments *arguments)
{
	const struct value *count = arguments_value(arguments, "count");
	bool reconnect = arguments_flag(arguments, "reconnect");
	struct watch watch = {
		.context = context,
		.command = arguments_text(arguments, "exec"),
		.events_left = count ? count->integer : -1,
	};
	int status = read_types(&watch, arguments);
	if (status == STATUS_DONE)
		status = context_connect_with(context, reconnect ? OOZE_RECONNECT : 0);
	if (status != STATUS_DONE)
		return status;

	ooze_set_handler(context->ooze, handle, &watch);
	int error = ooze_watch(context->ooze, arguments->operands[0]);
	if (error && !(reconnect && status_for_error(error) == STATUS_UNREACHABLE))
		return context_fail(context, error);
	return follow(&watch);
}
