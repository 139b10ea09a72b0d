#include "client/ctl/request.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/ctl/arguments.h"
#include "client/ctl/picture.h"
#include "client/ctl/print.h"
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
	if (table == &pointer_option_table)
		return !options_flag(&request->options, POINTER_OPTION_HIDDEN);
	return !has_timer_options(request) || !options_flag(&request->options, TIMER_OPTION_HIDDEN);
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

static bool names_file(const char *icon)
{
	size_t length = strlen(icon);

	return (length > 4 && text_equal(icon + length - 4, ".png")) || *icon == '/' ||
	       strncmp(icon, "./", 2) == 0 || strncmp(icon, "../", 3) == 0;
}

/* FNV-1a. The same picture gets the same name, so the daemon stores it once. */
static uint64_t picture_digest(const struct picture *picture)
{
	uint64_t digest = UINT64_C(0xcbf29ce484222325) + (uint64_t)picture->width;

	for (size_t i = 0; i < picture_bytes(picture); i++)
		digest = (digest ^ picture->rgba[i]) * UINT64_C(0x100000001b3);
	return digest;
}

/* Writes the name that the image gets to `name`. */
static int upload_icon(struct context *context, const char *path, char *name, size_t size)
{
	const struct ooze_option temporary[] = {OOZE_FLAG("temporary"), OOZE_END};
	struct picture picture = {0};
	int status = picture_load_icon(path, &picture);

	if (status == STATUS_DONE)
		status = context_connect(context);
	if (status == STATUS_DONE) {
		snprintf(name, size, "icon/%016" PRIx64, picture_digest(&picture));
		int error = ooze_image_set(context->ooze, name, picture.width, picture.height,
					   picture.rgba, temporary);
		status = error ? context_fail(context, error) : STATUS_DONE;
	}
	free(picture.rgba);
	return status;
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

bool request_is_owned(const struct request *request)
{
	int index = options_find(request->spec->options, "owned", strlen("owned"));

	return index >= 0 && options_flag(&request->options, (size_t)index);
}

void warn_of_owned(void)
{
	complain(0, "warning: what is owned ends with oozectl's connection, which is now");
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
	if (request_is_owned(request))
		warn_of_owned();
	else if (request_shows(request))
		context_warn_if_unseen(context);
	return status;
}

static int make_request(struct context *context, struct request *request, const char *icon_file)
{
	char icon_name[32];

	if (context->best_effort && request_asks_if_ready(request))
		return refuse_best_effort("--if-ready");
	if (request->spec->options == &wall_option_table &&
	    options_flag(&request->options, WALL_OPTION_MORE))
		return complain(STATUS_INVALID,
				"'more' needs a lasting connection: see 'wall load' and 'relay'");

	int status = icon_file ? upload_icon(context, icon_file, icon_name, sizeof(icon_name))
			       : context_connect(context);
	if (status != STATUS_DONE)
		return status;
	if (icon_file)
		options_set(&request->options, &timer_option_table, "icon", icon_name, NULL);

	int error = send_request(context->ooze, request);
	return error ? context_fail(context, error) : report(context, request);
}

/* A path need not be a valid name, so `--icon FILE` is taken out before the words are parsed. */
static const char *take_icon_file(const struct request_spec *command, char **argv)
{
	const struct field *icon = &timer_option_table.fields[TIMER_OPTION_ICON];
	const char *file = NULL;
	char **kept = argv;

	for (char **cursor = argv; *cursor;) {
		char **first = cursor;
		struct argument argument;
		if (argument_read(&cursor, command->options, &argument, NULL) == 0 &&
		    argument.option == icon && names_file(argument.text)) {
			file = argument.text;
			continue;
		}
		while (first < cursor)
			*kept++ = *first++;
	}
	*kept = NULL;
	return file;
}

int request_run(struct context *context, char **argv)
{
	struct request request = {0};
	struct buffer words = {0};
	const char *icon_file = take_icon_file(context->command, argv);
	int status = arguments_parse_request(context, argv, &request, &words);

	if (status == STATUS_DONE)
		status = make_request(context, &request, icon_file);
	request_finish(&request);
	buffer_finish(&words);
	return status;
}
