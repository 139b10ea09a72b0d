/* `timer wait`, which outlasts a restart of the daemon. */
#include "client/ctl/command.h"
#include "common/clock.h"

#define SILENCE_MS 5000
#define RETRY_NS (50 * NS_PER_MS)

/* The daemon times the wait; this much later, oozectl stops waiting for it to say so. */
#define GRACE_MS 1000

struct wait {
	const char *name;
	const char *until;
	int64_t deadline_ns;
};

static int ask(struct ooze *ooze, const struct wait *wait)
{
	int64_t left_ns = wait->deadline_ns - clock_now_ns();
	struct ooze_option options[] = {OOZE_TEXT("until", wait->until), OOZE_END, OOZE_END};

	if (wait->deadline_ns != NEVER)
		options[1] = (struct ooze_option)OOZE_SECONDS(
			"timeout", left_ns > 0 ? (double)left_ns / NS_PER_SECOND : 0);
	ooze_set_timeout(ooze, GRACE_MS);
	return ooze_timer_wait(ooze, wait->name, options);
}

/* A wait is silent by nature, so a daemon that is frozen already is found by another question. */
static int probe(struct ooze *ooze, const struct wait *wait)
{
	int64_t left_ms = (wait->deadline_ns - clock_now_ns()) / NS_PER_MS + GRACE_MS;

	ooze_set_timeout(ooze, left_ms < SILENCE_MS ? (int)left_ms : SILENCE_MS);
	return ooze_timer_get(ooze, wait->name, NULL);
}

static int wait_for(struct context *context, const struct wait *wait)
{
	int error = probe(context->ooze, wait);

	/* Only a daemon that was there is waited for: a wrong socket must not hang a script. */
	if (error == -ENOTCONN)
		return context_fail(context, error);
	if (error == 0 || error == -ECONNRESET)
		error = ask(context->ooze, wait);
	while ((error == -ECONNRESET || error == -ENOTCONN) && clock_now_ns() < wait->deadline_ns) {
		clock_sleep_until(clock_now_ns() + RETRY_NS);
		error = ask(context->ooze, wait);
	}

	if (status_for_error(error) == STATUS_UNREACHABLE && clock_now_ns() >= wait->deadline_ns)
		return complain(STATUS_TIMEOUT, "the timeout passed: %s",
				ooze_error(context->ooze));
	return error ? context_fail(context, error) : print_reply(context, false);
}

static int connect_and_wait(struct context *context, const struct request *request)
{
	const struct value *until = options_get(&request->options, WAIT_OPTION_UNTIL);
	const struct value *timeout = options_get(&request->options, WAIT_OPTION_TIMEOUT);
	struct wait wait = {
		.name = request->arguments[0].text,
		.until = until ? until->text : "expired",
		.deadline_ns = timeout ? clock_now_ns() + timeout->duration_ns : NEVER,
	};
	int status = context_connect_with(context, OOZE_RECONNECT);

	return status == STATUS_DONE ? wait_for(context, &wait) : status;
}

int command_timer_wait(struct context *context, const struct arguments *arguments)
{
	struct request request = {0};
	struct buffer words = {0};
	int status = arguments_parse_request(context, arguments->words, &request, &words);

	if (status == STATUS_DONE)
		status = connect_and_wait(context, &request);
	request_finish(&request);
	buffer_finish(&words);
	return status;
}
