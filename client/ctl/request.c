#include "client/ctl/request.h"

#include <string.h>

#include "client/ctl/arguments.h"
#include "client/ctl/output/print.h"
#include "client/ctl/short-forms.h"
#include "common/text.h"

bool request_shows(const struct request *request)
{
	if (request->spec->options == &cone_option_table && !request_flag(request, "show"))
		return false;
	return request->spec->flags & FLAG_SHOWS && !request_flag(request, "hidden");
}

/* Values go as they were typed, so that the daemon's messages quote the user's own words. */
static int send_request(struct ooze *ooze, const struct request *request)
{
	struct ooze_option options[OPTIONS_MAX + 1];
	struct buffer line = {0};

	buffer_append_text(&line, request->spec->name);
	for (size_t i = 0; i < request->argument_count; i++) {
		buffer_append_text(&line, " ");
		words_quote(&line, request->arguments[i].text);
	}
	options_for_library(request->spec->options, &request->options, options);

	int result = ooze_request(ooze, line.failed ? NULL : line.data, options);
	buffer_finish(&line);
	return result;
}

static bool saw_something(const struct ooze_message *reply)
{
	for (size_t i = 0; i <= ooze_message_item_count(reply); i++) {
		const struct ooze_fields *item = ooze_message_item(reply, i);
		const char *list =
			ooze_fields_text(item ? item : ooze_message_fields(reply), "visible");
		if (list && strchr(list, '1'))
			return true;
	}
	return false;
}

void warn_of_owned(void)
{
	complain(0, "warning: what is owned ends with oozectl's connection, which is now");
}

static void warn_of_credit(const struct ooze_message *reply)
{
	const char *wiped = ooze_fields_text(ooze_message_fields(reply), "wiped");

	if (wiped)
		complain(0,
			 "warning: that wiped %s s of stored credit; a --protected timer allows "
			 "that only with --force",
			 wiped);
	if (ooze_fields_text(ooze_message_fields(reply), "stored"))
		complain(0, "warning: that is accepted, but the disk has not taken it yet");
}

static int report(const struct context *context, const struct request *request)
{
	const struct ooze_message *reply = ooze_reply(context->ooze);
	bool sees = request->id == REQUEST_SEES;
	bool listing = request->spec->flags & FLAG_LISTING || ooze_message_item_count(reply) > 0 ||
		       (sees && text_is_pattern(request->arguments[0].text));
	int status = print_reply(context, listing);

	if (status == STATUS_DONE && sees && !saw_something(reply))
		return STATUS_NO;
	warn_of_credit(reply);
	if (request->id == REQUEST_TIMER_RUN)
		complain(
			0,
			"warning: a run ends with oozectl's connection, which is now: see 'meter'");
	if (ooze_fields_text(ooze_message_fields(reply), "warning"))
		complain(0, "warning: %s", ooze_fields_text(ooze_message_fields(reply), "warning"));
	if (request_flag(request, "owned"))
		warn_of_owned();
	else if (request_shows(request))
		context_warn_if_unseen(context, request_text(request, "screen"));
	return status;
}

static int make_request(struct context *context, struct request *request, struct short_forms *forms)
{
	if (context->best_effort && request_flag(request, "if-ready"))
		return refuse_best_effort("--if-ready");
	if (request_flag(request, "more")) {
		next_step_suggest("oozectl relay --help", "");
		return complain(STATUS_INVALID,
				"'more' needs a lasting connection: see 'wall load' and 'relay'");
	}

	int status = short_forms_apply(forms, context, request);
	if (status == STATUS_DONE)
		status = context_connect(context);
	if (status != STATUS_DONE)
		return status;

	int error = send_request(context->ooze, request);
	return error ? context_fail(context, error) : report(context, request);
}

int request_run(struct context *context, char **argv)
{
	struct request request = {0};
	struct buffer words = {0};
	struct short_forms forms = {0};
	int status = short_forms_take(&forms, context->command, argv);

	if (status == STATUS_DONE)
		status = arguments_parse_request(context, argv, &request, &words);
	if (status == STATUS_DONE)
		status = make_request(context, &request, &forms);
	request_finish(&request);
	buffer_finish(&words);
	return status;
}
