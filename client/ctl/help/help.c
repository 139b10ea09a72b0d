#include "client/ctl/help/help.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "client/ctl/catalogue.h"
#include "client/ctl/help/examples.h"
#include "client/ctl/output/print.h"
#include "common/array.h"
#include "common/text.h"

#define TERM_COLUMNS 32
#define PAGE_COLUMNS 80

/* Finishes a line that began at `start` with a term, wrapping its description in a column. */
static void describe(struct buffer *page, size_t start, const char *description)
{
	size_t column = page->length - start;

	if (column + 2 > TERM_COLUMNS) {
		buffer_append_text(page, "\n");
		column = 0;
	}
	while (*description) {
		size_t length = strcspn(description, " ");
		if (column > TERM_COLUMNS && column + 1 + length >= PAGE_COLUMNS) {
			buffer_append_text(page, "\n");
			column = 0;
		}
		size_t gap = column < TERM_COLUMNS ? TERM_COLUMNS - column : 1;
		buffer_printf(page, "%*s%.*s", (int)gap, "", (int)length, description);
		column += gap + length;
		description += length + (description[length] == ' ');
	}
	buffer_append_text(page, "\n");
}

static size_t begin_term(struct buffer *page)
{
	size_t start = page->length;

	buffer_append_text(page, "  ");
	return start;
}

static void list_term(struct buffer *page, const char *term, const char *description)
{
	size_t start = begin_term(page);

	buffer_append_text(page, term);
	describe(page, start, description);
}

static void list_options(struct buffer *page, const struct option_table *table)
{
	for (enum purpose purpose = 0; table && purpose < PURPOSE_COUNT; purpose++) {
		const char *heading = catalogue_heading(table, purpose);
		if (!heading)
			continue;
		buffer_printf(page, "\n%s:\n", heading);
		for (size_t i = 0; i < table->count; i++) {
			if (table->fields[i].purpose != purpose)
				continue;
			size_t start = begin_term(page);
			catalogue_option_usage(&table->fields[i], false, page);
			describe(page, start, table->fields[i].help);
		}
	}
}

static bool has_type(const struct option_table *table, enum value_type type)
{
	for (size_t i = 0; table && i < table->count; i++)
		if (table->fields[i].type == type)
			return true;
	return false;
}

/* Explains the capitals that stand for the values of the table's options. */
static void list_values(struct buffer *page, const struct option_table *table)
{
	static const struct {
		enum value_type type;
		const char *help;
	} values[] = {
		{VALUE_DURATION, "a duration: 90, 2.5s, 250ms, 3m, 1h30m or 1:30"},
		{VALUE_PLACE, "a point such as 320,240 or 50%,10%, or an anchor: top-left, top, "
			      "top-right, left, center, right, bottom-left, bottom, bottom-right"},
		{VALUE_DISTANCE, "a length: 12 pixels, or 5% of the shorter side"},
		{VALUE_ANGLE, "degrees: 0 is right, and 90 is up"},
		{VALUE_COLOR, "a name such as red, or rrggbb, or rrggbbaa"},
	};
	const char *heading = "\nValues:\n";

	for (size_t i = 0; i < ARRAY_LENGTH(values); i++) {
		if (!has_type(table, values[i].type))
			continue;
		buffer_append_text(page, heading);
		heading = "";
		list_term(page, value_placeholder(values[i].type), values[i].help);
	}
	if (has_type(table, VALUE_BOOLEAN))
		buffer_append_text(page, "\nTo switch a flag off: --FLAG=no, or --no-FLAG.\n");
}

static void list_arguments(struct buffer *page, const struct request_spec *command)
{
	const struct field *short_form = catalogue_short_form(command);

	for (size_t i = 0; i < request_spec_argument_count(command); i++) {
		const struct field *argument = &command->arguments[i];
		if (i == 0)
			buffer_append_text(page, "\nArguments:\n");
		if (i == 0 || strcmp(argument->name, argument[-1].name) != 0)
			list_term(page, argument->name, argument->help);
	}
	if (short_form)
		list_term(page, short_form->name, short_form->help);
}

static void list_commands(struct buffer *page, const char *noun)
{
	for (const struct request_spec *command = NULL; (command = catalogue_next(command));) {
		if (!catalogue_verb(command, noun))
			continue;
		size_t start = begin_term(page);
		catalogue_usage(command, page);
		describe(page, start, command->help);
	}
}

static void show_example(struct buffer *page, const char *name)
{
	const char *line = example_for(name);

	buffer_append_text(page, "\nExample:\n");
	for (size_t length; *line; line += length + 1) {
		length = strcspn(line, "\n");
		buffer_printf(page, "  %.*s\n", (int)length, line);
	}
}

int help_overview(void)
{
	static const struct {
		const char *heading;
		const char *nouns[7];
	} topics[] = {
		{"Getting on screen", {"run", "status", "doctor", "selftest", "demo"}},
		{"Timers", {"timer", "activity"}},
		{"Paid time", {"meter", "takings", "storage"}},
		{"Text, pictures, boxes and gauges", {"text", "picture", "image", "box", "gauge"}},
		{"Pointers and input", {"pointer", "device"}},
		{"Sight", {"cone", "wall", "target", "sees"}},
		{"Scripts and games", {"watch", "batch", "relay", "space", "clear", "reload"}},
		{"Tests and recordings", {"snapshot", "record", "clock"}},
	};
	struct buffer page = {0};

	buffer_append_text(&page,
			   "Usage: oozectl [OPTION]... COMMAND...\n"
			   "Show timers, text, pictures and more above a full-screen program.\n");
	show_example(&page, "");
	buffer_append_text(&page, "\nCommands: for an example and the options of one, type "
				  "oozectl COMMAND --help\n");
	for (size_t i = 0; i < ARRAY_LENGTH(topics); i++) {
		buffer_printf(&page, "\n%s:\n", topics[i].heading);
		for (const char *const *noun = topics[i].nouns; *noun; noun++)
			list_commands(&page, *noun);
	}
	list_options(&page, &global_option_table);
	buffer_append_text(&page,
			   "\nExit status: 0 done, or yes; 1 no; 2 bad request; 3 no such object;\n"
			   "4 the daemon is unreachable; 5 refused; 6 a wait timed out.\n\n"
			   "The whole manual: man oozectl\n");
	return print_buffer(&page);
}

int help_noun(const char *noun)
{
	const struct request_spec *first = catalogue_next(NULL);
	struct buffer page = {0};

	while (!catalogue_verb(first, noun))
		first = catalogue_next(first);
	buffer_printf(&page, "Usage: oozectl %s VERB...\n", noun);
	show_example(&page, first->name);
	buffer_append_text(&page, "\nCommands:\n");
	list_commands(&page, noun);
	buffer_printf(&page, "\nFor the options of one: oozectl %s VERB --help\n", noun);
	return print_buffer(&page);
}

int help_command(const struct request_spec *command)
{
	struct buffer page = {0};

	buffer_append_text(&page, "Usage: oozectl ");
	catalogue_usage(command, &page);
	if (command->options && !catalogue_takes_program(command))
		buffer_append_text(&page, " [OPTION]...");
	buffer_printf(&page, "\n%c%s.\n", toupper(command->help[0]), command->help + 1);
	show_example(&page, command->name);
	list_arguments(&page, command);
	list_options(&page, command->options);
	list_values(&page, command->options);
	return print_buffer(&page);
}

static int refuse_verb(const char *noun, const char *verb)
{
	struct nearest nearest = {.word = verb ? verb : ""};
	char verbs[256] = "";

	for (const struct request_spec *command = NULL; (command = catalogue_next(command));) {
		const char *candidate = catalogue_verb(command, noun);
		size_t used = strlen(verbs);
		if (!candidate)
			continue;
		nearest_offer(&nearest, candidate);
		snprintf(verbs + used, sizeof(verbs) - used, used ? ", %s" : "%s", candidate);
	}
	if (!verb)
		return complain(STATUS_INVALID, "'%s' needs one of: %s", noun, verbs);

	char prefix[32];
	snprintf(prefix, sizeof(prefix), "%s ", noun);
	const char *hint = nearest_hint(&nearest, prefix);
	return complain(STATUS_INVALID, "unknown command '%s %s'%s%s", noun, verb,
			*hint ? hint : "; there are: ", *hint ? "" : verbs);
}

static int refuse_noun(const char *word)
{
	char nouns[2 * REQUEST_COUNT][16];
	struct nearest nearest = {.word = word};
	size_t count = 0;

	for (const struct request_spec *command = NULL; (command = catalogue_next(command));) {
		snprintf(nouns[count], sizeof(nouns[count]), "%.*s",
			 (int)strcspn(command->name, " "), command->name);
		nearest_offer(&nearest, nouns[count++]);
	}

	const char *hint = nearest_hint(&nearest, "");
	return complain(STATUS_INVALID, "unknown command '%s'%s", word,
			*hint ? hint : "; 'oozectl --help' lists them");
}

int help_refuse(char *const *words, size_t count)
{
	enum request_id id = REQUEST_COUNT;

	if (count == 0)
		return complain(STATUS_INVALID, "no command was given");
	if (request_find(words, count, &id, NULL) > 0)
		return complain(STATUS_INVALID,
				"'%s' needs a lasting connection: see 'batch' and 'relay'",
				request_table[id].name);
	if (catalogue_has_noun(words[0]))
		return refuse_verb(words[0], count > 1 ? words[1] : NULL);
	return refuse_noun(words[0]);
}
