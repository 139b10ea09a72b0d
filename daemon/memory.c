#include "daemon/memory.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/log.h"

void *memory_check(void *memory)
{
	if (!memory) {
		log_error("out of memory");
		abort();
	}
	return memory;
}

void *memory_new(size_t size)
{
	return memory_check(calloc(1, size ? size : 1));
}

void *memory_resize(void *memory, size_t count, size_t size)
{
	return memory_check(reallocarray(memory, count ? count : 1, size ? size : 1));
}

void *memory_copy(const void *memory, size_t size)
{
	void *copy = memory_resize(NULL, size, 1);

	return size ? memcpy(copy, memory, size) : copy;
}

char *memory_copy_text(const char *text)
{
	return memory_check(strdup(text));
}

void *memory_reserve(void *array, size_t *capacity, size_t needed, size_t size)
{
	if (needed <= *capacity)
		return array;
	*capacity = needed > *capacity * 2 ? needed + 3 : *capacity * 2;
	return memory_resize(array, *capacity, size);
}
