#include "daemon/config/combination.h"

#include <libevdev/libevdev.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"

#define WORD_BYTES_MAX 64
#define SPACES " \t"

/* Each of these three returns the code, or an error. */
static int parse_number(const char *word, struct problem *problem)
{
	char *end;
	long code = strtol(word, &end, strpbrk(word, "xX") ? 16 : 10);

	if (word[1] == '\0')
		return problem_set(
			problem, -EINVAL,
			"'%s' is ambiguous; write KEY_%s for that key, or 0x%s for the code", word,
			word, word);
	if (*end || code < 1 || code > KEY_MAX)
		return problem_set(problem, -EINVAL, "'%s' is not a code from 1 to %d", word,
				   KEY_MAX);
	return (int)code;
}

static int parse_name(const char *word, struct problem *problem)
{
	char name[sizeof("KEY_") + WORD_BYTES_MAX] = "KEY_";
	size_t prefix = strchr(word, '_') ? 0 : strlen(name);
	struct nearest nearest = {.word = name};
	size_t length = prefix;

	for (const char *at = word; *at; at++)
		name[length++] = (char)(*at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at);
	name[length] = '\0';

	int found = libevdev_event_code_from_name(EV_KEY, name + prefix);
	if (found > 0)
		return found;
	for (unsigned code = 1; code < KEY_MAX; code++)
		if (libevdev_event_code_get_name(EV_KEY, code))
			nearest_offer(&nearest, libevdev_event_code_get_name(EV_KEY, code));
	return problem_set(
		problem, -EINVAL,
		"'%s' is not a key or button ('oozectl device watch' prints the codes)%s", word,
		nearest_hint(&nearest, ""));
}

static int parse_key(const char *text, size_t length, struct problem *problem)
{
	char word[WORD_BYTES_MAX + 1];

	if (length == 0)
		return problem_set(problem, -EINVAL,
				   "a key is missing; write KEY_5, or KEY_1+KEY_2 for a chord");
	snprintf(word, sizeof(word), "%.*s", (int)length, text);
	if (strchr(word, ','))
		return problem_set(problem, -EINVAL,
				   "'%s' has a comma; put + between the keys of a chord, and "
				   "spaces between those of a sequence",
				   word);
	return *word >= '0' && *word <= '9' ? parse_number(word, problem)
					    : parse_name(word, problem);
}

bool combination_has(const struct combination *combination, unsigned code)
{
	for (unsigned i = 0; i < combination->count; i++)
		if (combination->codes[i] == code)
			return true;
	return false;
}

int combination_parse(const char *text, struct combination *combination, struct problem *problem)
{
	struct combination parsed = {0};
	bool chord = strchr(text, '+') != NULL;

	for (bool more = true; more;) {
		text += strspn(text, SPACES);

		size_t length = strcspn(text, SPACES "+");
		int code = parse_key(text, length, problem);
		if (code < 0)
			return code;
		if (chord && combination_has(&parsed, (unsigned)code))
			return problem_set(problem, -EINVAL,
					   "the chord cannot be pressed: it has '%.*s' twice",
					   (int)length, text);
		if (parsed.count == COMBINATION_KEYS_MAX)
			return problem_set(problem, -EINVAL, "a button has at most %d keys",
					   COMBINATION_KEYS_MAX);
		parsed.codes[parsed.count++] = (uint16_t)code;

		text += length + strspn(text + length, SPACES);
		more = *text != '\0';
		if (more && chord && *text++ != '+')
			return problem_set(problem, -EINVAL,
					   "it is both a chord, with +, and a sequence, with "
					   "spaces; choose one");
	}
	parsed.sequence = !chord && parsed.count > 1;
	*combination = parsed;
	return 0;
}
