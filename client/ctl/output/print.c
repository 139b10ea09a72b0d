#include "client/ctl/output/print.h"

#include <string.h>
#include <unistd.h>

#include "client/ctl/output/json.h"
#include "common/io.h"
#include "common/text.h"
#include "protocol/event.h"
#include "protocol/limit.h"
#include "protocol/words.h"

struct printer {
	const struct context *context;
	struct option_table fields; /* those that are described */
	struct buffer text;
	struct nearest nearest; /* to --field, among the keys that went by */
	bool found;
};

static struct printer printer_for(const struct context *context)
{
	return (struct printer){.context = context,
				.fields = context->command->answers,
				.nearest.word = context->field};
}

static void add_pair(struct printer *printer, const char *key, const char *value, bool first)
{
	const struct context *context = printer->context;

	if (context->field && text_equal(key, context->field)) {
		buffer_printf(&printer->text, "%s\n", value);
		printer->found = true;
	} else if (context->field) {
		if (!printer->found)
			nearest_offer(&printer->nearest, key);
	} else if (context->json) {
		buffer_append_text(&printer->text, first ? "" : ",");
		json_append_member(&printer->text, &printer->fields, key, value);
	} else {
		buffer_printf(&printer->text, first ? "%s=" : " %s=", key);
		words_quote(&printer->text, value);
	}
}

/* Adds the punctuation of whichever form is being printed. */
static void punctuate(struct printer *printer, const char *json, const char *plain)
{
	if (!printer->context->field)
		buffer_append_text(&printer->text, printer->context->json ? json : plain);
}

static void add_fields(struct printer *printer, const struct ooze_fields *fields, bool first)
{
	for (size_t i = 0; i < ooze_fields_count(fields); i++)
		add_pair(printer, ooze_fields_key(fields, i), ooze_fields_value(fields, i),
			 first && i == 0);
}

static void add_record(struct printer *printer, const struct ooze_fields *fields)
{
	punctuate(printer, "{", "");
	add_fields(printer, fields, true);
	punctuate(printer, "}", ooze_fields_count(fields) ? "\n" : "");
}

int print_buffer(struct buffer *text)
{
	int error = text->failed ? -ENOMEM : io_write_all(STDOUT_FILENO, text->data, text->length);

	buffer_finish(text);
	if (error)
		return complain(STATUS_REFUSED, "cannot write the output: %s", strerror(-error));
	return STATUS_DONE;
}

/* A terminal would obey the control characters in someone else's label. Scripts get them whole. */
int print_text(struct buffer *text)
{
	struct buffer tame = {0};

	if (text->failed || !isatty(STDOUT_FILENO))
		return print_buffer(text);
	for (size_t at = 0, length; at < text->length; at += length + 1) {
		length = strcspn(text->data + at, "\n");
		text->data[at + length] = '\0';

		size_t size = 4 * length + sizeof("\\xff");
		char *room = buffer_reserve(&tame, size);
		if (!room)
			break;
		text_make_printable(room, size, text->data + at);
		buffer_grow(&tame, strlen(room));
		buffer_append_text(&tame, "\n");
	}
	buffer_finish(text);
	return print_buffer(&tame);
}

static int finish_line(struct printer *printer)
{
	punctuate(printer, "}\n", "\n");
	return print_text(&printer->text);
}

/* A reply may leave a field out when it has nothing to say, so asking for that is no mistake. */
static bool is_optional(const struct option_table *fields, const char *key)
{
	int index = options_find(fields, key, strlen(key));

	return index >= 0 && fields->fields[index].optional;
}

/* A change has been made by now. Called a failure, it would be made again: credit, twice. */
static int check_field(struct printer *printer)
{
	const char *field = printer->context->field;
	bool question = printer->context->command->flags & FLAG_QUESTION;
	int status = question ? STATUS_INVALID : STATUS_DONE;
	const char *opening = question ? "" : "warning: done, but ";

	if (!field || printer->found || is_optional(&printer->fields, field))
		return STATUS_DONE;
	if (!printer->nearest.best)
		return complain(status, "%sthe reply has no fields, so no '%s'", opening, field);

	const char *hint = nearest_hint(&printer->nearest, "");
	if (*hint)
		return complain(status, "%sthe reply has no field '%s'%s", opening, field, hint);
	return complain(status, "%sthe reply has no field '%s', only such as '%s'", opening, field,
			printer->nearest.best);
}

int print_pairs(const struct context *context, const struct pair *pairs, size_t count)
{
	struct printer printer = printer_for(context);

	punctuate(&printer, "{", "");
	for (size_t i = 0; i < count; i++)
		add_pair(&printer, pairs[i].key, pairs[i].value, i == 0);

	int status = finish_line(&printer);
	return status == STATUS_DONE ? check_field(&printer) : status;
}

int print_report(const struct context *context, const struct pair *pairs, size_t count)
{
	struct buffer page = {0};

	if (context->json || context->field)
		return print_pairs(context, pairs, count);
	for (size_t i = 0; i < count; i++)
		buffer_printf(&page, "%-9s%s\n", pairs[i].key, pairs[i].value);
	return print_buffer(&page);
}

int print_event(const struct context *context, const struct ooze_message *event)
{
	struct printer printer = printer_for(context);
	const struct event_spec *spec = event_find(ooze_message_text(event));

	if (spec)
		printer.fields = (struct option_table){spec->fields, spec->field_count};
	punctuate(&printer, "{", ooze_message_text(event));
	if (context->json || context->field)
		add_pair(&printer, "event", ooze_message_text(event), true);
	add_fields(&printer, ooze_message_fields(event), false);
	return finish_line(&printer);
}

int print_reply(const struct context *context, bool listing)
{
	const struct ooze_message *reply = ooze_reply(context->ooze);
	struct printer printer = printer_for(context);

	punctuate(&printer, listing ? "[" : "", "");
	for (size_t i = 0; listing && i < ooze_message_item_count(reply); i++) {
		punctuate(&printer, i ? "," : "", "");
		add_record(&printer, ooze_message_item(reply, i));
	}

	/* A total's groups have the keys of the whole, which would pass for one more group. */
	const struct ooze_fields *first = listing ? ooze_message_item(reply, 0) : NULL;
	bool repeats = first && context->field && ooze_fields_text(first, context->field);
	if (!listing || (!context->json && !repeats))
		add_record(&printer, ooze_message_fields(reply));
	punctuate(&printer, listing ? "]\n" : "\n", "");

	int status = print_text(&printer.text);
	bool empty = listing && ooze_message_item_count(reply) == 0;
	return status == STATUS_DONE && !empty ? check_field(&printer) : status;
}
