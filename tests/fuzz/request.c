/* Any line is a request or is refused, and its words come back unchanged from being quoted. */
#include <stdlib.h>
#include <string.h>

#include "protocol/request.h"
#include "tests/fuzz/fuzz.h"

static void check_quoting(const struct words *words)
{
	struct buffer line = {0};
	struct words again = {0};

	/* A line's first word is never quoted text, and could be a byte-order mark. */
	buffer_append_text(&line, "name");
	for (size_t i = 0; i < words->count; i++) {
		buffer_append_text(&line, " ");
		words_quote(&line, words->items[i]);
	}
	int result = words_split(&again, line.data, line.length, NULL);
	assert(result == 0 && again.count == words->count + 1);
	for (size_t i = 0; i < words->count; i++)
		assert(strcmp(again.items[i + 1], words->items[i]) == 0);
	words_finish(&again);
	buffer_finish(&line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *line = fuzz_text(data, size);
	const char *end = memchr(line, '\n', size);
	struct words words = {0};
	struct request request = {0};
	struct problem problem = {0};

	fuzz_lease_request(data, size);
	fuzz_values(line);

	int result = words_split(&words, line, end ? (size_t)(end - line) : size, &problem);
	if (result == 0 && words.count > 0) {
		check_quoting(&words);
		result = request_parse(&request, words.items, words.count, &problem);
	}
	if (result < 0)
		fuzz_check_refusal(result, &problem);
	request_finish(&request);
	words_finish(&words);
	free(line);
	return 0;
}
