#include "client/ctl/catalogue.h"

#include <string.h>

#include "common/text.h"

const struct request_spec *catalogue_find(char *const *words, size_t count, size_t *taken)
{
	for (size_t i = 0; count > 0 && catalogue[i]; i++) {
		const char *verb = request_verb(catalogue[i]->name, words[0]);
		if (verb && (!*verb || (count > 1 && text_equal(verb, words[1])))) {
			*taken = *verb ? 2 : 1;
			return catalogue[i];
		}
	}
	return NULL;
}

bool catalogue_takes_program(const struct request_spec *command)
{
	size_t count = command->argument_count;

	return count > 0 && strcmp(command->arguments[count - 1].name, "-- COMMAND...") == 0;
}

const struct request_spec *catalogue_first(const char *noun)
{
	const struct request_spec *const *command = catalogue;

	while (*command && !request_verb((*command)->name, noun))
		command++;
	return *command;
}
