#include "client/ctl/help/help.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "client/ctl/catalogue.h"
#include "client/ctl/print.h"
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

static void list_options(struct buffer *page, const struct option_table *table)
{
	buffer_append_text(page, "\nOptions:\n");
	for (size_t i = 0; i < table->count; i++) {
		size_t start = begin_term(page);
		catalogue_option_usage(&table->fields[i], false, page);
		describe(page, start, table->fields[i].help);
	}
}

static void list_commands(struct buffer *page, const char *noun)
{
	buffer_append_text(page, "\nCommands:\n");
	for (const struct request_spec *command = NULL; (command = catalogue_next(command));) {
		if (noun && !catalogue_verb(command, noun))
			continue;
		size_t start = begin_term(page);
		request_spec_usage(command, page);
		describe(page, start, command->help);
	}
}

int help_overview(void)
{
	struct buffer page = {0};

	buffer_append_text(&page,
			   "Usage: oozectl [OPTION]... COMMAND...\n"
			   "Show timers, pointers and sight cones above a full-screen program.\n\n"
			   "  oozectl timer start tea 3m --at top-right --label Tea\n");
	list_commands(&page, NULL);
	list_options(&page, &global_option_table);
	buffer_append_text(
		&page, "\nExit status: 0 done, or yes; 1 no; 2 bad request; 3 no such object;\n"
		       "4 the daemon is unreachable; 5 refused; 6 a wait timed out.\n\n"
		       "For a command's options: oozectl COMMAND --help. See also oozectl(1).\n");
	return print_buffer(&page);
}

int help_noun(const char *noun)
{
	struct buffer page = {0};

	buffer_printf(&page, "Usage: oozectl %s VERB...\n", noun);
	list_commands(&page, noun);
	return print_buffer(&page);
}

int help_command(const struct request_spec *command)
{
	struct buffer page = {0};
	size_t count = request_spec_argument_count(command);

	buffer_append_text(&page, "Usage: oozectl ");
	request_spec_usage(command, &page);
	buffer_printf(&page, "%s\n%c%s.\n%s", command->options ? " [OPTION]..." : "",
		      toupper(command->help[0]), command->help + 1, count ? "\n" : "");
	for (size_t i = 0; i < count; i++) {
		const struct field *argument = &command->arguments[i];
		if (i > 0 && strcmp(argument->name, argument[-1].name) == 0)
			continue;
		size_t start = begin_term(&page);
		buffer_append_text(&page, argument->name);
		describe(&page, start, argument->help);
	}
	if (command->options) {
		list_options(&page, command->options);
		buffer_append_text(&page, "\nTo switch a flag off: --FLAG=no, or --no-FLAG.\n");
	}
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
		return complain(STATUS_INVALID, "no command was given; try 'oozectl --help'");
	if (request_find(words, count, &id, NULL) > 0)
		return complain(STATUS_INVALID,
				"'%s' needs a lasting connection: see 'batch' and 'relay'",
				request_table[id].name);
	if (catalogue_has_noun(words[0]))
		return refuse_verb(words[0], count > 1 ? words[1] : NULL);
	return refuse_noun(words[0]);
}
