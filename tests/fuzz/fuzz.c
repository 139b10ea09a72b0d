#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/array.h"
#include "common/text.h"

char *fuzz_text(const uint8_t *data, size_t size)
{
	char *text = calloc(size + 1, 1);

	assert(text);
	return memcpy(text, data, size);
}

const char *fuzz_file(const uint8_t *data, size_t size)
{
	static int file = -1;
	static char path[32];

	if (file < 0) {
		file = memfd_create("input", 0);
		snprintf(path, sizeof path, "/proc/self/fd/%d", file);
	}
	if (ftruncate(file, 0) || pwrite(file, data, size, 0) != (ssize_t)size)
		abort();
	return path;
}

char **fuzz_arguments(const uint8_t *data, size_t size, int *count)
{
	static char *words[64];
	static char *argv[ARRAY_LENGTH(words) + 1]; /* which a parser may reorder */
	char *text = fuzz_text(data, size);
	char *rest = text;

	*count = 0;
	for (size_t i = 0; i < ARRAY_LENGTH(words); i++) {
		const char *word = i == 0 ? "program" : strsep(&rest, " ");

		free(words[i]);
		argv[i] = words[i] = word ? strdup(word) : NULL;
		*count += word != NULL;
	}
	free(text);
	return argv;
}

void fuzz_check_refusal(int result, const struct problem *problem)
{
	assert(result < 0 && result == problem->error);
	assert(problem->message[0] && !strpbrk(problem->message, "\r\n"));
	assert(text_is_utf8(problem->message, strlen(problem->message)));
}
