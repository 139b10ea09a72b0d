/* Any text is a value of each type or is refused, and a value that is written reads back. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "daemon/store/date.h"
#include "daemon/store/decimal.h"
#include "protocol/value.h"
#include "protocol/words.h"
#include "tests/fuzz/fuzz.h"

static void check_round_trip(const struct field *field, const struct value *value)
{
	struct buffer line = {0};
	struct buffer second = {0};
	struct words words = {0};
	struct value again;

	/* Not first on its line, where a colour would be a comment. */
	buffer_append_text(&line, "key ");
	buffer_append_text(&second, "key ");
	value_format(field, value, &line);
	char *first = strdup(line.data);
	int result = words_split(&words, line.data, line.length, NULL);
	assert(result == 0 && words.count == 2);
	result = value_parse(field, words.items[1], &again, NULL);
	assert(result == 0);
	value_format(field, &again, &second);
	assert(strcmp(first, second.data) == 0);
	free(first);
	words_finish(&words);
	buffer_finish(&second);
	buffer_finish(&line);
}

/* The index is searched by text, so a bound must have the one shape, and read back as itself. */
static void check_date(const char *text)
{
	const time_t now = 1798070400;
	struct date_bound since;
	struct date_bound until;
	struct date_bound again;
	char written[DATE_TEXT_SIZE];
	struct problem problem = {0};
	int result = date_parse(text, DATE_SINCE, now, 4 * 3600, &since, &problem);

	if (result < 0) {
		fuzz_check_refusal(result, &problem);
		return;
	}
	result = date_parse(text, DATE_UNTIL, now, 4 * 3600, &until, NULL);
	assert(result == 0 && since.seconds <= until.seconds);
	date_format_local(since.seconds, written);
	assert(strlen(written) == strlen("2026-12-24T06:00:00"));
	if (date_parse(written, DATE_SINCE, now, 0, &again, NULL) == 0)
		assert(again.seconds == since.seconds);
	memcpy(written + strlen(written), "+00:00", sizeof("+00:00"));
	assert(date_read(written).local_s == since.seconds);
}

static void check_money(const char *text)
{
	struct decimal amount;
	struct decimal again;
	struct buffer written = {0};
	struct problem problem = {0};
	int result = decimal_parse(text, &amount, &problem);

	if (result < 0) {
		fuzz_check_refusal(result, &problem);
		return;
	}
	decimal_format(amount, &written);
	result = decimal_parse(written.data, &again, NULL);
	assert(result == 0 && again.whole == amount.whole && again.places == amount.places);
	assert(again.billionths == amount.billionths);
	buffer_finish(&written);
}

/* PATTERN NAME, where libc knows the answer. */
static void check_pattern(const char *text)
{
	const char *name = strchr(text, ' ');

	if (!name || strpbrk(text, "?[\\"))
		return;

	char *pattern = strndup(text, (size_t)(name++ - text));
	assert(text_match(pattern, name) == (fnmatch(pattern, name, 0) == 0));
	free(pattern);
}

void fuzz_values(const char *text)
{
	check_date(text);
	check_money(text);
	check_pattern(text);
	for (enum value_type type = VALUE_BOOLEAN; type <= VALUE_SUBJECT; type++) {
		struct field field = {"field", type, "", -1000, 1000, .choices = anchor_names};
		struct problem problem = {0};
		struct value value;
		int result = value_parse(&field, text, &value, &problem);

		if (result < 0)
			fuzz_check_refusal(result, &problem);
		else if (text_is_utf8(text, strlen(text)))
			check_round_trip(&field, &value);
	}
}
