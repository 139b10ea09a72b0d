#include "client/ctl/help/complete.h"

#include <stdio.h>
#include <string.h>

#include "client/ctl/arguments.h"
#include "client/ctl/catalogue.h"
#include "protocol/color.h"
#include "protocol/event.h"

#define NAMES_TIMEOUT_MS 1000

/* What the words before the cursor say. */
struct position {
	const char *socket_path;
	char *name[2];
	size_t name_count;
	const struct request_spec *command;
	size_t operand_count;
	const struct field *option; /* the one whose value the cursor is in */
	const char *prefix;
};

static void offer(const struct position *position, const char *word, const char *description)
{
	if (strncmp(word, position->prefix, strlen(position->prefix)) == 0)
		printf("%s\t%s\n", word, description);
}

static void offer_list(const struct position *position, const char *const *words)
{
	for (; *words; words++)
		offer(position, *words, "");
}

/* Asks the daemon, if it is there, for the names of one kind of object. */
static void offer_names(const struct position *position, const char *noun)
{
	struct ooze *ooze = NULL;
	char line[32];

	if (ooze_connect(position->socket_path, 0, &ooze) < 0)
		return;
	ooze_set_timeout(ooze, NAMES_TIMEOUT_MS);
	snprintf(line, sizeof(line), "%s list", noun);
	ooze_request(ooze, line, NULL);
	for (size_t i = 0; i < ooze_message_item_count(ooze_reply(ooze)); i++) {
		const char *name = ooze_fields_text(ooze_message_item(ooze_reply(ooze), i), "name");
		if (name)
			offer(position, name, "");
	}
	ooze_destroy(ooze);
}

static void offer_values(const struct position *position, const struct field *option)
{
	const char *placeholder = option->placeholder ? option->placeholder : "";

	if (option->choices)
		offer_list(position, option->choices);
	else if (option->type == VALUE_BOOLEAN)
		offer_list(position, (const char *const[]){"yes", "no", NULL});
	else if (option->type == VALUE_PLACE)
		offer_list(position, anchor_names);
	else if (option->refers)
		offer_names(position, option->refers);
	else if (strstr(placeholder, "FILE") || strstr(placeholder, "PATH"))
		puts(":files");
	for (size_t i = 0; strcmp(option->name, "event") == 0 && i < EVENT_COUNT; i++)
		if (!event_table[i].internal)
			offer(position, event_table[i].name, "");
	for (size_t i = 0; option->type == VALUE_COLOR && color_name(i); i++)
		offer(position, color_name(i), "");
}

static void offer_options(const struct position *position, const struct option_table *table)
{
	for (size_t i = 0; table && i < table->count; i++) {
		char word[64];
		snprintf(word, sizeof(word), "--%s", table->fields[i].name);
		offer(position, word, table->fields[i].help);
	}
}

static void offer_commands(const struct position *position)
{
	for (size_t i = 0; catalogue[i]; i++) {
		const struct request_spec *command = catalogue[i];
		const char *verb = position->name_count
					   ? request_verb(command->name, position->name[0])
					   : NULL;
		char noun[16];
		snprintf(noun, sizeof(noun), "%.*s", (int)strcspn(command->name, " "),
			 command->name);

		if (verb && position->name_count == 1)
			offer(position, verb, command->help);
		else if (position->name_count == 0 && catalogue_first(noun) == command)
			offer(position, noun, strchr(command->name, ' ') ? "" : command->help);
	}
}

static void offer_operands(const struct position *position)
{
	const struct request_spec *command = position->command;

	if (command == &request_table[REQUEST_SEES]) {
		offer_names(position, position->operand_count ? "target" : "cone");
		return;
	}
	if (command == &request_table[REQUEST_PICTURE_SET] && position->operand_count == 1) {
		puts(":files");
		return;
	}
	if (position->operand_count >= command->argument_count) {
		offer_options(position, command->options);
		return;
	}

	const struct field *argument = &command->arguments[position->operand_count];
	if (strstr(argument->name, "FILE"))
		puts(":files");
	else if (strstr(argument->name, "COMMAND"))
		offer(position, "--", "the command follows");
	else if (argument->type == VALUE_NAME || argument->type == VALUE_PATTERN)
		offer_names(position, position->name_count == 2 ? position->name[0] : "timer");
}

static const struct field *option_named(const struct position *position, const char *word)
{
	const struct field *option = argument_option(&global_option_table, word);

	return option || !position->command ? option
					    : argument_option(position->command->options, word);
}

static void pass_word(struct position *position, char *word)
{
	const struct field *option = position->option;
	const char *value = word;

	position->option = NULL;
	if (!option && strncmp(word, "--", 2) == 0) {
		option = option_named(position, word);
		value = strchr(word, '=') ? strchr(word, '=') + 1 : NULL;
		if (option && !value && !value_is_flag(option))
			position->option = option;
	} else if (!option && !position->command && position->name_count < 2) {
		position->name[position->name_count++] = word;
		position->command =
			catalogue_find(position->name, position->name_count, &(size_t){0});
	} else if (!option) {
		position->operand_count++;
	}
	if (value && option == &global_option_table.fields[GLOBAL_OPTION_SOCKET])
		position->socket_path = value;
}

int complete(char *const *words, size_t count)
{
	struct position position = {.prefix = count ? words[count - 1] : ""};

	for (size_t i = 0; i + 1 < count; i++) {
		if (!position.option && strcmp(words[i], "--") == 0)
			return puts(":command") < 0;
		pass_word(&position, words[i]);
	}

	const char *equals = strchr(position.prefix, '=');
	if (!position.option && equals && option_named(&position, position.prefix)) {
		position.option = option_named(&position, position.prefix);
		position.prefix = equals + 1;
	}
	if (position.option) {
		offer_values(&position, position.option);
	} else if (*position.prefix == '-') {
		offer_options(&position, position.command ? position.command->options : NULL);
		offer_options(&position, &global_option_table);
	} else if (position.command) {
		offer_operands(&position);
	} else {
		offer_commands(&position);
	}
	return STATUS_DONE;
}
