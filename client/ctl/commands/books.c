/* The lists and totals of the takings and the usage, which can also be written as CSV. */
#include <stdio.h>
#include <string.h>

#include "client/ctl/command.h"
#include "common/text.h"
#include "protocol/words.h"

#define PAGE_ROWS "10000"

struct sheet {
	const char *keys[16]; /* ends in NULL */
	bool semicolons;
	struct buffer text;
};

static bool is_number(const char *key)
{
	return text_equal(key, "seconds") || text_equal(key, "value");
}

/* A spreadsheet would run text that begins like a formula, unless an apostrophe comes first. */
static void append_text(struct buffer *csv, const char *text)
{
	char first = text[strspn(text, " ")];
	bool guarded = first && strchr("=+-@\t\r\n'", first);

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
static void append_row(struct sheet *sheet, const struct ooze_fields *row)
{
	for (const char *const *key = sheet->keys; *key; key++) {
		const char *text = row ? ooze_fields_text(row, *key) : *key;

		if (text && is_number(*key))
			for (; *text; text++)
				buffer_append(&sheet->text,
					      *text == '.' && sheet->semicolons ? "," : text, 1);
		else if (text)
			append_text(&sheet->text, text);
		buffer_append_text(&sheet->text, !key[1] ? "\n" : sheet->semicolons ? ";" : ",");
	}
}

/* `after` and `limit` may be NULL. */
static int ask(struct context *context, const struct arguments *arguments, const char *after,
	       const char *limit)
{
	struct ooze_option options[OPTIONS_MAX + 1];
	struct buffer line = {0};
	size_t count = 0;

	for (size_t i = 0; i < arguments->table->count; i++) {
		const char *key = arguments->table->fields[i].name;
		const char *text = text_equal(key, "after")   ? after
				   : text_equal(key, "limit") ? limit
							      : arguments_text(arguments, key);

		if (text && !text_equal(key, "csv"))
			options[count++] = (struct ooze_option)OOZE_TEXT(key, text);
	}
	options[count] = (struct ooze_option)OOZE_END;
	buffer_printf(&line, "%s ", context->command->name);
	words_quote(&line, arguments->operands[0] ? arguments->operands[0] : "*");

	int error = ooze_request(context->ooze, line.failed ? NULL : line.data, options);
	buffer_finish(&line);
	return error ? context_fail(context, error) : STATUS_DONE;
}

/* Nothing is printed before the first reply, which may be a refusal. */
static int begin_sheet(struct context *context, struct sheet *sheet)
{
	int error = ooze_request(context->ooze, "books get", NULL);
	if (error)
		return context_fail(context, error);

	sheet->semicolons = fields_have(reply_fields(context->ooze), "csv", "semicolon");
	buffer_append_text(&sheet->text, sheet->semicolons ? "\xef\xbb\xbf" : "");
	append_row(sheet, NULL);
	return STATUS_DONE;
}

/* A list comes in pages. A total has a row for each group, or else the one row. */
static int write_sheet(struct context *context, const struct arguments *arguments,
		       struct sheet *sheet, bool is_list)
{
	const char *first = arguments_text(arguments, "after");
	const char *limit = is_list ? arguments_text(arguments, "limit") : NULL;
	char after[32];

	snprintf(after, sizeof(after), "%s", first ? first : "0");

	int status = begin_sheet(context, sheet);
	for (bool more = true; more && status == STATUS_DONE;) {
		status = ask(context, arguments, after, limit ? limit : PAGE_ROWS);
		if (status != STATUS_DONE)
			break;

		const struct ooze_message *reply = ooze_reply(context->ooze);
		for (size_t i = 0; i < ooze_message_item_count(reply); i++) {
			const struct ooze_fields *row = ooze_message_item(reply, i);

			append_row(sheet, row);
			if (ooze_fields_text(row, "id"))
				snprintf(after, sizeof(after), "%s", ooze_fields_text(row, "id"));
		}
		if (!is_list && text_equal(sheet->keys[0], "count"))
			append_row(sheet, ooze_message_fields(reply));
		more = !limit && ooze_fields_text(ooze_message_fields(reply), "more");
		status = print_text(&sheet->text);
	}
	buffer_finish(&sheet->text);
	return status;
}

/* `columns` end in NULL, and come after those of `by`. */
static int run(struct context *context, const struct arguments *arguments, bool is_list,
	       const char *const *columns)
{
	const struct value *by = is_list ? NULL : arguments_value(arguments, "by");
	bool csv = arguments_flag(arguments, "csv");
	struct sheet sheet = {0};
	size_t count = 0;

	if (csv && (context->json || context->field))
		return complain(STATUS_INVALID, "--csv cannot be combined with --json or --field");
	if (by) {
		const char *const *choices =
			arguments->table->fields[options_find(arguments->table, "by", 2)].choices;

		for (size_t i = 0; choices[i]; i++)
			if (by->chosen >> i & 1)
				sheet.keys[count++] = choices[i];
	}
	while (*columns)
		sheet.keys[count++] = *columns++;

	int status = context_connect(context);
	if (status != STATUS_DONE || csv)
		return status == STATUS_DONE ? write_sheet(context, arguments, &sheet, is_list)
					     : status;
	status = ask(context, arguments, arguments_text(arguments, "after"),
		     is_list ? arguments_text(arguments, "limit") : NULL);
	return status == STATUS_DONE ? print_reply(context, is_list || by) : status;
}

#define COLUMNS(...) ((const char *const[]){__VA_ARGS__, NULL})

int command_takings_list(struct context *context, const struct arguments *arguments)
{
	return run(context, arguments, true,
		   COLUMNS("id", "time", "timer", "kind", "seconds", "value", "source", "once"));
}

int command_takings_total(struct context *context, const struct arguments *arguments)
{
	return run(context, arguments, false,
		   COLUMNS("count", "seconds", "value", "paid", "unpaid"));
}

int command_usage_list(struct context *context, const struct arguments *arguments)
{
	return run(context, arguments, true, COLUMNS("id", "time", "timer", "tag", "seconds"));
}

int command_usage_total(struct context *context, const struct arguments *arguments)
{
	return run(context, arguments, false, COLUMNS("count", "seconds"));
}
