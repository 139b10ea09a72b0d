#include "client/ctl/help/help.h"

#include <stdio.h>
#include <string.h>

#include "client/ctl/catalogue.h"
#include "client/ctl/output/print.h"
#include "common/text.h"

int help_print(const char *name)
{
	struct buffer page = {0};

	for (size_t i = 0; help_pages[i].name; i++)
		if (text_equal(help_pages[i].name, name))
			buffer_append_text(&page, help_pages[i].text);
	return print_buffer(&page);
}

static int refuse_verb(const char *noun, const char *verb)
{
	struct nearest nearest = {.word = verb ? verb : ""};
	char verbs[256] = "";

	for (size_t i = 0; catalogue[i]; i++) {
		const struct request_spec *command = catalogue[i];
		const char *candidate = request_verb(command->name, noun);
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

	for (size_t i = 0; catalogue[i]; i++) {
		const struct request_spec *command = catalogue[i];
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
	if (request_find(words, count, &id, NULL) > 0) {
		next_step_suggest("oozectl relay --help", "");
		return complain(STATUS_INVALID,
				"'%s' needs a lasting connection: see 'batch' and 'relay'",
				request_table[id].name);
	}
	if (catalogue_first(words[0]))
		return refuse_verb(words[0], count > 1 ? words[1] : NULL);
	return refuse_noun(words[0]);
}
