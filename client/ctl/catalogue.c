#include "client/ctl/catalogue.h"

#include <string.h>

#include "common/text.h"
#include "protocol/limit.h"

#define TEXT(word, what)                                                                           \
	{                                                                                          \
		.name = (word), .type = VALUE_TEXT, .help = (what), .max = LIMIT_LINE_BYTES        \
	}
#define FLAG(word, what)                                                                           \
	{                                                                                          \
		.name = (word), .type = VALUE_BOOLEAN, .help = (what)                              \
	}

/* clang-format off */
static const struct field global_options[] = {
	TEXT("socket", "the daemon's socket (default $OOZE_SOCKET, else " DEFAULT_SOCKET_PATH ")"),
	FLAG("json", "print JSON: an object, an array for a listing, or a line for each event"),
	TEXT("field", "print only the value of this field"),
	FLAG("best-effort", "if the daemon is down or silent, succeed quietly within 200 ms"),
	FLAG("help", "describe oozectl, or the command given"),
	FLAG("version", "print the version"),
};

static const struct field watch_options[] = {
	TEXT("event", "only events of this type, such as timer.expired or sight.*; may be repeated"),
	TEXT("exec", "run this shell command for each event, with its fields in OOZE_* variables"),
	FLAG("reconnect", "wait for the daemon whenever it is down"),
	{"count", VALUE_INTEGER, "exit after this many events", .min = 1, .max = 1e9},
};

static const struct field demo_options[] = {
	TEXT("record", "step a daemon that has --clock manual, and write an animated PNG"),
};

static const struct field record_options[] = {
	{"fps", VALUE_INTEGER, "pictures a second (default 30)", .min = 1, .max = 100},
};

static const struct field load_options[] = {
	{"space", VALUE_NAME, .help = "the space that its coordinates are in"},
};

const struct option_table global_option_table = {global_options, ARRAY_LENGTH(global_options)};
const struct option_table watch_option_table = {watch_options, ARRAY_LENGTH(watch_options)};
const struct option_table demo_option_table = {demo_options, ARRAY_LENGTH(demo_options)};
const struct option_table record_option_table = {record_options, ARRAY_LENGTH(record_options)};
static const struct option_table load_option_table = {load_options, ARRAY_LENGTH(load_options)};

/* One that has a request's name takes its place. */
static const struct request_spec own_commands[] = {
	{"timer hold", "stop a timer while a command runs, and exit as the command does",
	 FLAG_OPTIONAL, .arguments = {
		{"NAME", VALUE_PATTERN, .help = "the timer's name, or a pattern with *"},
		TEXT("-- COMMAND...", "always run; with none, the hold lasts until oozectl is ended")}},
	{"image set", "store an image, for timers to use as an icon",
	 0, &image_option_table, {
		{"NAME", VALUE_NAME, .help = "the image's name"},
		TEXT("FILE.png|WxH", "a PNG file, or the size of the RGBA bytes on standard input")}},
	{"watch", "print events as they happen, or run a command for each",
	 FLAG_QUESTION | FLAG_OPTIONAL, &watch_option_table, {
		{"PATTERN", VALUE_PATTERN, .help = "only the timers and cones whose names match"}}},
	{"snapshot", "save the overlay as it is now, with its transparency",
	 FLAG_QUESTION, .arguments = {TEXT("FILE.png", "where to write it; - is standard output")}},
	{"wall load", "replace a name's walls with those of a file",
	 0, &load_option_table, {
		{"NAME", VALUE_NAME, .help = "the wall's name"},
		TEXT("FILE", "a row of x1 y1 x2 y2 for each wall; - is standard input")}},
	{"device watch", "print the codes of buttons as they are pressed", .flags = FLAG_QUESTION},
	{"batch", "make a file's requests, all or none, in one frame",
	 FLAG_OPTIONAL, .arguments = {TEXT("FILE", "a request on each line (default standard input)")}},
	{"relay", "join standard input and output to the socket", .flags = FLAG_QUESTION},
	{"doctor", "explain who owns the screen, and what to do next", .flags = FLAG_QUESTION},
	{"demo", "play a short scene of goo, timers and a sight cone", .options = &demo_option_table},
	{"record", "turn PAM images on standard input into an animated PNG",
	 0, &record_option_table, {TEXT("FILE.png", "where to write it")}},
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

bool catalogue_has_noun(const char *noun)
{
	for (const struct request_spec *command = NULL; (command = catalogue_next(command));)
		if (catalogue_verb(command, noun))
			return true;
	return false;
}

const char *catalogue_placeholder(const struct field *option)
{
	static const char *const by_key[][2] = {
		{"socket", "PATH"},  {"field", "KEY"},       {"event", "TYPE"},
		{"exec", "COMMAND"}, {"record", "FILE.png"}, {"icon", "FILE.png|NAME"},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(by_key); i++)
		if (strcmp(by_key[i][0], option->name) == 0)
			return by_key[i][1];
	return option->type == VALUE_BOOLEAN ? "" : value_placeholder(option->type);
}

void catalogue_option_usage(const struct field *option, bool wire, struct buffer *buffer)
{
	buffer_printf(buffer, wire ? "%s" : "--%s", option->name);
	if (option->type == VALUE_BOOLEAN)
		return;

	buffer_append_text(buffer, wire ? "=" : " ");
	if (option->type != VALUE_CHOICE)
		buffer_append_text(buffer, wire ? value_placeholder(option->type)
						: catalogue_placeholder(option));
	for (size_t i = 0; option->type == VALUE_CHOICE && option->choices[i]; i++)
		buffer_printf(buffer, i ? "|%s" : "%s", option->choices[i]);
}
