#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

void fuzz_check_refusal(int result, const struct problem *problem)
{
	assert(result < 0 && result == problem->error);
	assert(problem->message[0] && !strpbrk(problem->message, "\r\n"));
	assert(text_is_utf8(problem->message, strlen(problem->message)));
}
