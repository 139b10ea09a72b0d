#include "client/ctl/catalogue.h"

#include <string.h>

#include "common/text.h"
#include "protocol/limit.h"

#define PROGRAM_ARGUMENT "-- COMMAND..."

/* clang-format off */
#define TEXT(word, what) {.name = (word), .type = VALUE_TEXT, .help = (what), .max = LIMIT_LINE_BYTES}
#define FLAG(word, what) {.name = (word), .type = VALUE_BOOLEAN, .help = (what)}
#define PROGRAM(what) TEXT(PROGRAM_ARGUMENT, what)
#define FIELDS(...) ((const struct field[]){__VA_ARGS__})
#define OPTIONS(...) (&(const struct option_table){FIELDS(__VA_ARGS__), ARRAY_LENGTH(FIELDS(__VA_ARGS__))})

static const struct field global_options[] = {
	TEXT("socket", "the daemon's socket (default $OOZE_SOCKET, else " DEFAULT_SOCKET_PATH ")"),
	FLAG("json", "print JSON: an object, an array for a listing, or a line for each event"),
	TEXT("field", "print only the value of this field"),
	FLAG("best-effort", "if the daemon is down or silent, succeed quietly within 200 ms"),
	FLAG("help", "describe oozectl, or the command given"),
	FLAG("version", "print the version"),
};

const struct option_table global_option_table = {global_options, ARRAY_LENGTH(global_options)};

static const struct request_spec own_commands[] = {
#define COMMAND(function, ...) {__VA_ARGS__},
#define REQUEST(function, name)
#include "client/ctl/command-table.h"
};

const char *const event_types[] = {
	"timer.started", "timer.paused", "timer.resumed", "timer.added", "timer.warning",
	"timer.charged", "timer.expired", "timer.cancelled", "sight.enter", "sight.leave",
	"output.changed", NULL,
};
/* clang-format on */

static const struct request_spec *named(const struct request_spec *table, size_t count,
					const char *name)
{
	for (size_t i = 0; i < count; i++)
		if (*table[i].name == *name && strcmp(table[i].name, name) == 0)
			return &table[i];
	return NULL;
}

/* The requests come first, then the commands that replace none. A gap is NULL. */
static const struct request_spec *command_at(size_t index)
{
	if (index >= REQUEST_COUNT) {
		const struct request_spec *own = &own_commands[index - REQUEST_COUNT];
		return named(request_table, REQUEST_COUNT, own->name) ? NULL : own;
	}

	/* These mean nothing on a connection that makes one request. */
	const struct request_spec *request = &request_table[index];
	if (index == REQUEST_BEGIN || index == REQUEST_COMMIT || index == REQUEST_TIMER_RELEASE ||
	    request->flags & FLAG_INTERNAL)
		return NULL;

	const struct request_spec *own =
		named(own_commands, ARRAY_LENGTH(own_commands), request->name);
	return own ? own : request;
}

const struct request_spec *catalogue_next(const struct request_spec *previous)
{
	bool passed = !previous;

	for (size_t i = 0; i < REQUEST_COUNT + ARRAY_LENGTH(own_commands); i++) {
		const struct request_spec *command = command_at(i);
		if (command && passed)
			return command;
		passed |= command && command == previous;
	}
	return NULL;
}

const char *catalogue_verb(const struct request_spec *command, const char *noun)
{
	size_t length = strcspn(command->name, " ");

	if (!text_equal_span(command->name, length, noun))
		return NULL;
	return command->name + length + (command->name[length] == ' ');
}

const struct request_spec *catalogue_find(char *const *words, size_t count, size_t *taken)
{
	for (size_t i = 0; count > 0 && i < REQUEST_COUNT + ARRAY_LENGTH(own_commands); i++) {
		const struct request_spec *command = command_at(i);
		const char *verb = command ? catalogue_verb(command, words[0]) : NULL;
		if (verb && (!*verb || (count > 1 && text_equal(verb, words[1])))) {
			*taken = *verb ? 2 : 1;
			return command;
		}
	}
	return NULL;
}

bool catalogue_takes_program(const struct request_spec *command)
{
	size_t count = request_spec_argument_count(command);

	return count > 0 && strcmp(command->arguments[count - 1].name, PROGRAM_ARGUMENT) == 0;
}

bool catalogue_has_noun(const char *noun)
{
	for (const struct request_spec *command = NULL; (command = catalogue_next(command));)
		if (catalogue_verb(command, noun))
			return true;
	return false;
}

const struct field *catalogue_short_form(const struct request_spec *command)
{
	static const struct {
		enum request_id request;
		struct field argument;
	} forms[] = {
		{REQUEST_TEXT_SET, TEXT("WORDS", "what it says; the same as --text")},
		{REQUEST_PICTURE_SET, TEXT("FILE", "a PNG or a JPEG; - is standard input")},
		{REQUEST_GAUGE_SET, TEXT("VALUE", "what it reads; the same as --value")},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(forms); i++)
		if (command == &request_table[forms[i].request])
			return &forms[i].argument;
	return NULL;
}

void catalogue_usage(const struct request_spec *command, struct buffer *buffer)
{
	const struct field *short_form = catalogue_short_form(command);

	request_spec_usage(command, buffer);
	if (short_form)
		buffer_printf(buffer, " [%s]", short_form->name);
}

const char *catalogue_heading(const struct option_table *table, enum purpose purpose)
{
	static const char *const headings[PURPOSE_COUNT] = {
		[PURPOSE_GENERAL] = "Options",          [PURPOSE_CONTENT] = "What it shows",
		[PURPOSE_VIEW] = "What it sees",        [PURPOSE_TURNING] = "How it turns",
		[PURPOSE_PLACE] = "Where it is",        [PURPOSE_LOOKS] = "How it looks",
		[PURPOSE_SHOWING] = "When it is shown", [PURPOSE_COUNTING] = "How it counts",
		[PURPOSE_COOLDOWN] = "For a cooldown",  [PURPOSE_IDLE] = "For an idle timer",
		[PURPOSE_CREDIT] = "For paid time",     [PURPOSE_LIFETIME] = "How long it lasts",
	};

	for (size_t i = 0; table && i < table->count; i++)
		if (table->fields[i].purpose == purpose)
			return headings[purpose];
	return NULL;
}

const char *catalogue_placeholder(const struct field *option)
{
	static const char *const by_key[][2] = {
		{"socket", "PATH"},  {"field", "KEY"},       {"event", "TYPE"},
		{"exec", "COMMAND"}, {"record", "FILE.png"}, {"icon", "FILE.png|NAME"},
		{"while", "FILE"},   {"since", "DATE"},      {"layer", "NAME"},
		{"solid", "NAME"},   {"pid", "PID"},         {"launcher", "PID"},
		{"once", "ID"},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(by_key); i++)
		if (strcmp(by_key[i][0], option->name) == 0)
			return by_key[i][1];
	if (option->placeholder)
		return option->placeholder;
	if (option->type == VALUE_TEXT && strcmp(option->name, "until") == 0)
		return "DATE";
	return option->type == VALUE_BOOLEAN ? "" : value_placeholder(option->type);
}

void catalogue_option_usage(const struct field *option, bool wire, struct buffer *buffer)
{
	buffer_printf(buffer, wire ? "%s" : "--%s", option->name);
	if (option->type == VALUE_BOOLEAN)
		return;

	buffer_append_text(buffer, wire ? "=" : " ");
	if (!option->choices || option->placeholder) {
		buffer_append_text(buffer, wire && option->type == VALUE_NAME
						   ? value_placeholder(option->type)
						   : catalogue_placeholder(option));
		return;
	}
	for (size_t i = 0; option->choices[i]; i++)
		buffer_printf(buffer, i ? "|%s" : "%s", option->choices[i]);
	if (option->type == VALUE_CHOICES)
		buffer_append_text(buffer, "[,...]");
}
