#include "daemon/heap.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) ||                               \
	__has_feature(address_sanitizer) || __has_feature(thread_sanitizer)

/* A sanitizer has its own malloc(), and most of what is resident is its bookkeeping. */
size_t sanitizer_allocated_bytes(void) __asm__("__sanitizer_get_current_allocated_bytes");

size_t heap_bytes(void)
{
	return sanitizer_allocated_bytes();
}

size_t heap_resident_bytes(void)
{
	return 0;
}

void heap_trim(void)
{
}

#else

size_t heap_resident_bytes(void)
{
	char text[128] = "";
	int fd = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return 0;
	ssize_t length = read(fd, text, sizeof(text) - 1);
	close(fd);
	if (length <= 0)
		return 0;

	/* In pages: mapped, resident, and resident but of files. */
	size_t pages[3];
	char *next = text;
	for (size_t i = 0; i < 3; i++)
		pages[i] = strtoul(next, &next, 10);
	return (pages[1] - pages[2]) * (size_t)sysconf(_SC_PAGESIZE);
}

#ifdef __GLIBC__

/* glibc lets a program replace these functions, and exports its own under second names. */
#define REPLACEMENT __attribute__((visibility("default"), used))

void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *memory, size_t size) __asm__("__libc_realloc");
void *libc_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");
void libc_free(void *memory) __asm__("__libc_free");

static _Atomic size_t allocated_bytes;

static size_t block_bytes(void *memory)
{
	return memory ? malloc_usable_size(memory) + sizeof(size_t) : 0;
}

static void *count(void *memory)
{
	allocated_bytes += block_bytes(memory);
	return memory;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
REPLACEMENT void *malloc(size_t size)
{
	return count(libc_malloc(size));
}

REPLACEMENT void *calloc(size_t item_count, size_t size)
{
	return count(libc_calloc(item_count, size));
}

REPLACEMENT void *realloc(void *memory, size_t size)
{
	size_t before = block_bytes(memory);
	void *moved = libc_realloc(memory, size);

	if (moved || size == 0)
		allocated_bytes += block_bytes(moved) - before;
	return moved;
}

REPLACEMENT void *memalign(size_t alignment, size_t size)
{
	return count(libc_memalign(alignment, size));
}

REPLACEMENT void *aligned_alloc(size_t alignment, size_t size)
{
	return memalign(alignment, size);
}

REPLACEMENT void *valloc(size_t size)
{
	return memalign((size_t)sysconf(_SC_PAGESIZE), size);
}

REPLACEMENT int posix_memalign(void **result, size_t alignment, size_t size)
{
	if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0)
		return EINVAL;

	void *memory = memalign(alignment, size);
	if (!memory)
		return ENOMEM;
	*result = memory;
	return 0;
}

REPLACEMENT void free(void *memory)
{
	if (!memory)
		return;
	allocated_bytes -= block_bytes(memory);
	libc_free(memory);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

size_t heap_bytes(void)
{
	return allocated_bytes;
}

void heap_trim(void)
{
	malloc_trim(0);
}

#else

/* With another C library the resident size, which is slower to find, has to do. */
size_t heap_bytes(void)
{
	return heap_resident_bytes();
}

void heap_trim(void)
{
}

#endif
#endif
