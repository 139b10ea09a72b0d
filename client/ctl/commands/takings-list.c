/* `takings list`, which can also write the whole of the takings as CSV. */
#include <stdio.h>
#include <string.h>

#include "client/ctl/command.h"
#include "common/array.h"
#include "protocol/words.h"

#define PAGE_ROWS "10000"

static const struct column {
	const char *key;
	bool is_number;
} columns[] = {
	{"id", true},      {"time", false}, {"timer", false},  {"kind", false},
	{"seconds", true}, {"value", true}, {"source", false}, {"once", false},
};

/* A spreadsheet would run text that begins like a formula, unless an apostrophe comes first. */
static void append_cell(struct buffer *csv, const char *text, bool is_number)
{
	char first = text[strspn(text, " ")];
	bool guarded = !is_number && first && strchr("=+-@\t\r\n'", first);

	if (!guarded && !strpbrk(text, ",;\t\"\r\n")) {
		buffer_append_text(csv, text);
		return;
	}
	buffer_append_text(csv, guarded ? "\"'" : "\"");
	for (; *text; text++)
		buffer_append(csv, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
	buffer_append_text(csv, "\"");
}

/* With no row, it is the heading. */
static void append_row(struct buffer *csv, const struct ooze_fields *row)
{
	for (size_t i = 0; i < ARRAY_LENGTH(columns); i++) {
		const char *text = row ? ooze_fields_text(row, columns[i].key) : columns[i].key;

		append_cell(csv, text ? text : "", columns[i].is_number);
		buffer_append_text(csv, i + 1 < ARRAY_LENGTH(columns) ? "," : "\n");
	}
}

/* `after` and `limit` may be NULL. */
static int ask(struct context *context, const struct arguments *arguments, const char *after,
	       const char *limit)
{
	const struct pair given[] = {
		{"since", arguments_text(arguments, "since")},
		{"until", arguments_text(arguments, "until")},
		{"after", after},
		{"limit", limit},
	};
	struct ooze_option options[ARRAY_LENGTH(given) + 1];
	struct buffer line = {0};
	size_t count = 0;

	for (size_t i = 0; i < ARRAY_LENGTH(given); i++)
		if (given[i].value)
			options[count++] =
				(struct ooze_option)OOZE_TEXT(given[i].key, given[i].value);
	options[count] = (struct ooze_option)OOZE_END;
	buffer_append_text(&line, "takings list ");
	words_quote(&line, arguments->operands[0] ? arguments->operands[0] : "*");

	int error = ooze_request(context->ooze, line.failed ? NULL : line.data, options);
	buffer_finish(&line);
	return error ? context_fail(context, error) : STATUS_DONE;
}

static int write_csv(struct context *context, const struct arguments *arguments)
{
	const char *first = arguments_text(arguments, "after");
	const char *limit = arguments_text(arguments, "limit");
	char after[32];
	int status = STATUS_DONE;

	snprintf(after, sizeof(after), "%s", first ? first : "0");
	for (bool more = true, heading = true; more && status == STATUS_DONE; heading = false) {
		struct buffer csv = {0};

		status = ask(context, arguments, after, limit ? limit : PAGE_ROWS);
		if (status != STATUS_DONE)
			break;

		const struct ooze_message *reply = ooze_reply(context->ooze);
		if (heading)
			append_row(&csv, NULL);
		for (size_t i = 0; i < ooze_message_item_count(reply); i++) {
			const struct ooze_fields *row = ooze_message_item(reply, i);

			append_row(&csv, row);
			snprintf(after, sizeof(after), "%s", ooze_fields_text(row, "id"));
		}
		more = !limit && ooze_fields_text(ooze_message_fields(reply), "more");
		status = print_text(&csv);
	}
	return status;
}

int command_takings_list(struct context *context, const struct arguments *arguments)
{
	bool csv = arguments_flag(arguments, "csv");

	if (csv && (context->json || context->field))
		return complain(STATUS_INVALID, "--csv cannot be combined with --json or --field");

	int status = context_connect(context);
	if (status != STATUS_DONE || csv)
		return status == STATUS_DONE ? write_csv(context, arguments) : status;
	status = ask(context, arguments, arguments_text(arguments, "after"),
		     arguments_text(arguments, "limit"));
	return status == STATUS_DONE ? print_reply(context, true) : status;
}
