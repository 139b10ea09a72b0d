/*
 * Runs at build time: copies a manual page's source, and puts the reference from the tables in
 * place of the lines @COMMANDS@, @OPTIONS@ and @REQUESTS@.
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/ctl/catalogue.h"
#include "client/ctl/help/examples.h"

static void print_escaped(const char *text)
{
	for (; *text; text++) {
		if (strchr("*_\\", *text))
			putchar('\\');
		putchar(*text);
	}
}

/* Finishes `term`. */
static void print_entry(const char *indent, struct buffer *term, const char *help)
{
	if (term->failed)
		abort();
	printf("%s*", indent);
	print_escaped(term->data);
	printf("*\n%s\t%c", indent, toupper(help[0]));
	print_escaped(help + 1);
	printf(".\n\n");
	buffer_finish(term);
}

static void print_options(const char *indent, const struct option_table *table, bool wire)
{
	for (enum purpose purpose = 0; purpose < PURPOSE_COUNT; purpose++) {
		const char *heading = catalogue_heading(table, purpose);
		if (heading && purpose != PURPOSE_GENERAL)
			printf("%s_%s_\n\n", indent, heading);
		for (size_t i = 0; i < table->count; i++) {
			struct buffer term = {0};
			if (table->fields[i].purpose != purpose)
				continue;
			catalogue_option_usage(&table->fields[i], wire, &term);
			print_entry(indent, &term, table->fields[i].help);
		}
	}
}

/* Even in a literal block, scdoc takes a backslash for an escape. */
static void print_example(const char *text)
{
	printf("\t```\n\t");
	for (; *text; text++) {
		if (*text == '\\')
			putchar('\\');
		putchar(*text);
		if (*text == '\n')
			putchar('\t');
	}
	printf("```\n\n");
}

/* The first request that has the same options, where they are listed once. */
static const struct request_spec *first_with_options(const struct request_spec *request)
{
	for (size_t i = 0; i < REQUEST_COUNT; i++)
		if (request_table[i].options == request->options)
			return &request_table[i];
	return request;
}

static void print_request(const struct request_spec *request, bool wire)
{
	const char *first = first_with_options(request)->name;
	struct buffer term = {0};

	(wire ? request_spec_usage : catalogue_usage)(request, &term);
	print_entry("", &term, request->help);
	if (!wire)
		print_example(example_for(request->name));
	if (request->options && strcmp(first, request->name) != 0)
		printf("\tIt takes the options of *%s*.\n\n", first);
	else if (request->options)
		print_options("\t", request->options, wire);
}

static void print_commands(void)
{
	for (const struct request_spec *command = NULL; (command = catalogue_next(command));)
		print_request(command, false);
}

static void print_requests(void)
{
	for (size_t i = 0; i < REQUEST_COUNT; i++)
		print_request(&request_table[i], true);
}

int main(void)
{
	char line[1024];

	while (fgets(line, sizeof(line), stdin)) {
		if (strcmp(line, "@COMMANDS@\n") == 0)
			print_commands();
		else if (strcmp(line, "@REQUESTS@\n") == 0)
			print_requests();
		else if (strcmp(line, "@OPTIONS@\n") == 0)
			print_options("", &global_option_table, false);
		else
			fputs(line, stdout);
	}
	return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
