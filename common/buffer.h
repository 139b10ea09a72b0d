/*
 * A growing run of bytes. All zeroes is an empty buffer. When memory runs out, `failed` is set and
 * later appends do nothing, so a caller checks once, at the end.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct buffer {
	char *data; /* NULL until first used; then always followed by a NUL */
	size_t length;
	size_t capacity;
	bool failed;
};

void buffer_finish(struct buffer *buffer);

/* Makes room for `size` more bytes and returns where they go, or NULL. Then call buffer_grow(). */
char *buffer_reserve(struct buffer *buffer, size_t size);
void buffer_grow(struct buffer *buffer, size_t size);

/*
 * Lengthens it by `size` bytes for the caller to write, and returns them, or NULL. Inline, because
 * a reply is made of many short pieces, most of a constant length.
 */
static inline char *buffer_extend(struct buffer *buffer, size_t size)
{
	if ((buffer->failed || size >= buffer->capacity - buffer->length) &&
	    !buffer_reserve(buffer, size))
		return NULL;

	char *end = buffer->data + buffer->length;
	buffer->length += size;
	end[size] = '\0';
	return end;
}

static inline void buffer_append(struct buffer *buffer, const void *bytes, size_t size)
{
	char *room = buffer_extend(buffer, size);

	if (room && size > 0)
		memcpy(room, bytes, size);
}

static inline void buffer_append_text(struct buffer *buffer, const char *text)
{
	buffer_append(buffer, text, strlen(text));
}

/* Not for floating point, which follows the locale: see number.h. */
void buffer_printf(struct buffer *buffer, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

static inline void buffer_swap(struct buffer *a, struct buffer *b)
{
	struct buffer spare = *a;

	*a = *b;
	*b = spare;
}

/* Keeps the first `length` bytes, and forgets a failure. */
void buffer_truncate(struct buffer *buffer, size_t length);

/* Drops the first `size` bytes. */
void buffer_consume(struct buffer *buffer, size_t size);
