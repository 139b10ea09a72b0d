#include "common/buffer.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void buffer_finish(struct buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct buffer){0};
}

char *buffer_reserve(struct buffer *buffer, size_t size)
{
	if (buffer->failed || size > SIZE_MAX / 4 - buffer->length) {
		buffer->failed = true;
		return NULL;
	}

	size_t needed = buffer->length + size + 1;
	if (needed > buffer->capacity) {
		size_t capacity = buffer->capacity * 2 + 128;
		if (capacity < needed)
			capacity = needed;
		char *data = realloc(buffer->data, capacity);
		if (!data) {
			buffer->failed = true;
			return NULL;
		}
		data[buffer->length] = '\0';
		buffer->data = data;
		buffer->capacity = capacity;
	}
	return buffer->data + buffer->length;
}

void buffer_grow(struct buffer *buffer, size_t size)
{
	buffer->length += size;
	buffer->data[buffer->length] = '\0';
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	for (size_t size = 64;;) {
		char *room = buffer_reserve(buffer, size);
		if (!room)
			return;

		va_list arguments;
		va_start(arguments, format);
		int length = vsnprintf(room, size + 1, format, arguments);
		va_end(arguments);

		if (length >= 0 && (size_t)length <= size) {
			buffer_grow(buffer, (size_t)length);
			return;
		}
		*room = '\0';
		buffer->failed = length < 0;
		size = (size_t)length;
	}
}

void buffer_truncate(struct buffer *buffer, size_t length)
{
	buffer->failed = false;
	if (length < buffer->length) {
		buffer->length = length;
		buffer->data[length] = '\0';
	}
}

void buffer_consume(struct buffer *buffer, size_t size)
{
	if (size == 0)
		return;
	buffer->length -= size;
	memmove(buffer->data, buffer->data + size, buffer->length + 1);
}
