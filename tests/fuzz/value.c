/* Any text is a value of each type or is refused, and a value that is written reads back. */
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_text(data, size);

	for (enum value_type type = VALUE_BOOLEAN; type <= VALUE_SUBJECT; type++) {
		struct field field = {"field", type, "", -1000, 1000, anchor_names};
		struct problem problem = {0};
		struct value value;
		int result = value_parse(&field, text, &value, &problem);

		if (result < 0)
			fuzz_check_refusal(result, &problem);
		else if (text_is_utf8(text, strlen(text)))
			check_round_trip(&field, &value);
	}
	free(text);
	return 0;
}
