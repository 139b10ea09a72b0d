#include "client/ctl/request.h"

#include <string.h>

#include "client/ctl/arguments.h"
#include "client/ctl/output/print.h"
#include "client/ctl/short-forms.h"
#include "common/text.h"

static bool has_timer_options(const struct request *request)
{
	return request->spec->options == &timer_option_table;
}

bool request_shows(const struct request *request)
{
	const struct option_table *table = request->spec->options;

	if (!(request->spec->flags & FLAG_SHOWS))
		return false;
	if (table == &cone_option_table)
		return options_flag(&request->options, CONE_OPTION_SHOW);

	int hidden = options_find(table, "hidden", strlen("hidden"));
	return hidden < 0 || !options_flag(&request->options, (size_t)hidden);
}

bool request_asks_if_ready(const struct request *request)
{
	return has_timer_options(request) && options_flag(&request->options, TIMER_OPTION_IF_READY);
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

static const char *request_screen(const struct request *request)
{
	int index = options_find(request->spec->options, "screen", strlen("screen"));
	const struct value *screen =
		index < 0 ? NULL : options_get(&request->options, (size_t)index);

	return screen ? screen->text : "";
}

bool request_is_owned(const struct request *request)
{
	int index = options_find(request->spec->options, "owned", strlen("owned"));

	return index >= 0 && options_flag(&request->options, (size_t)index);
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
		complain(0, "warning: it is done, but the disk has not taken that");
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
	if (request_is_owned(request))
		warn_of_owned();
	else if (request_shows(request))
		context_warn_if_unseen(context, request_screen(request));
	return status;
}

static int make_request(struct context *context, struct request *request, struct short_forms *forms)
{
	if (context->best_effort && request_asks_if_ready(request))
		return refuse_best_effort("--if-ready");
	if (request->spec->options == &wall_option_table &&
	    options_flag(&request->options, WALL_OPTION_MORE)) {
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
