/* Strings, the same in every locale. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* Well-formed UTF-8 with no NUL in it. */
bool text_is_utf8(const char *text, size_t length);

/* Copies as much as fits, with control characters and malformed bytes written as escapes. */
void text_make_printable(char *out, size_t size, const char *text);

/* The same for a formatted message of up to 2 KiB. The arguments may point into `out`. */
void text_format_printable(char *out, size_t size, const char *format, va_list arguments)
	__attribute__((format(printf, 3, 0)));

/* Comparisons that ignore the case of ASCII letters. */
bool text_equal(const char *a, const char *b);
bool text_equal_span(const char *span, size_t length, const char *text);

/* Whether `name` matches `pattern`, in which `*` stands for any run of bytes. */
bool text_match(const char *pattern, const char *name);
bool text_is_pattern(const char *pattern);

/* Finds the valid word nearest to a mistyped one. Set `word`, zero the rest, offer candidates. */
struct nearest {
	const char *word;
	const char *best; /* NULL until something is offered */
	unsigned distance;
	char hint[128];
};

void nearest_offer(struct nearest *nearest, const char *candidate);

/*
 * "; did you mean 'BEST'?" with `prefix` before the word, or "" unless a slip of the fingers could
 * explain the difference. It lasts as long as `nearest`.
 */
const char *nearest_hint(struct nearest *nearest, const char *prefix);
