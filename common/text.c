#include "common/text.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* The length of the well-formed character at `text`, or 0. */
static size_t character_length(const unsigned char *text, size_t available)
{
	static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};

	if (text[0] < 0x80)
		return text[0] != 0;
	if (text[0] < 0xc0 || text[0] > 0xf4)
		return 0;

	size_t length = 2U + (text[0] >= 0xe0) + (text[0] >= 0xf0);
	if (length > available)
		return 0;
	uint32_t code = text[0] & (0x7fU >> length);
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3fU);
	}
	if (code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return 0;
	return length;
}

bool text_is_utf8(const char *text, size_t length)
{
	for (size_t at = 0; at < length;) {
		const unsigned char *next = (const unsigned char *)text + at;
		size_t step = *next > 0 && *next < 0x80 ? 1 : character_length(next, length - at);
		if (step == 0)
			return false;
		at += step;
	}
	return true;
}

static bool is_control(const unsigned char *text)
{
	return text[0] < 0x20 || text[0] == 0x7f || (text[0] == 0xc2 && text[1] < 0xa0);
}

void text_make_printable(char *out, size_t size, const char *text)
{
	const unsigned char *at = (const unsigned char *)text;
	const unsigned char *end = at + strlen(text);
	size_t used = 0;

	while (at < end && used + sizeof("\\xff") <= size) {
		size_t step = character_length(at, (size_t)(end - at));
		if (step > 0 && !is_control(at)) {
			memcpy(out + used, at, step);
			used += step;
			at += step;
		} else {
			int length = *at == '\n'
					     ? snprintf(out + used, size - used, "\\n")
					     : snprintf(out + used, size - used, "\\x%02x", *at);
			used += (size_t)length;
			at++;
		}
	}
	out[used] = '\0';
}

void text_format_printable(char *out, size_t size, const char *format, va_list arguments)
{
	char raw[2048];

	vsnprintf(raw, sizeof(raw), format, arguments);
	text_make_printable(out, size, raw);
}

static int lower(char c)
{
	return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool text_equal_span(const char *span, size_t length, const char *text)
{
	for (size_t i = 0; i < length; i++)
		if (text[i] == '\0' || lower(span[i]) != lower(text[i]))
			return false;
	return text[length] == '\0';
}

bool text_equal(const char *a, const char *b)
{
	for (; *a && lower(*a) == lower(*b); a++)
		b++;
	return *a == *b;
}

bool text_is_pattern(const char *pattern)
{
	return strchr(pattern, '*') != NULL;
}

/* Between two stars the earliest place is always as good as any, so nothing is tried twice. */
bool text_match(const char *pattern, const char *name)
{
	for (; *pattern != '*'; pattern++, name++)
		if (*pattern != *name || *name == '\0')
			return *pattern == *name;

	const char *name_end = strchr(name, '\0');
	for (;;) {
		const char *part = pattern + 1;

		pattern = strchrnul(part, '*');
		size_t length = (size_t)(pattern - part);
		size_t left = (size_t)(name_end - name);
		if (*pattern == '\0')
			return length <= left && memcmp(name_end - length, part, length) == 0;
		name = memmem(name, left, part, length);
		if (!name)
			return false;
		name += length;
	}
}

enum {
	COMPARED_BYTES = 32
};

static unsigned least(unsigned a, unsigned b)
{
	return a < b ? a : b;
}

/* Edits between two words, where swapping neighbours counts as one. */
static unsigned edit_distance(const char *a, const char *b)
{
	unsigned rows = (unsigned)strnlen(a, COMPARED_BYTES);
	unsigned columns = (unsigned)strnlen(b, COMPARED_BYTES);
	unsigned cost[COMPARED_BYTES + 1][COMPARED_BYTES + 1] = {{0}};

	for (unsigned i = 0; i <= rows; i++) {
		for (unsigned j = 0; j <= columns; j++) {
			if (i == 0 || j == 0) {
				cost[i][j] = i + j;
				continue;
			}
			unsigned best = least(cost[i - 1][j], cost[i][j - 1]) + 1;
			best = least(best,
				     cost[i - 1][j - 1] + (lower(a[i - 1]) != lower(b[j - 1])));
			if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) &&
			    lower(a[i - 2]) == lower(b[j - 1]))
				best = least(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[rows][columns];
}

/* Whether one is the other with a beginning or an ending left off. */
static bool is_part(const char *word, const char *candidate)
{
	size_t length = strlen(candidate);

	return (strlen(word) >= 3 && strcasestr(candidate, word)) ||
	       (length >= 3 && strlen(word) > length && text_equal_span(word, length, candidate));
}

void nearest_offer(struct nearest *nearest, const char *candidate)
{
	unsigned distance = edit_distance(nearest->word, candidate);

	if (is_part(nearest->word, candidate))
		distance = least(distance, 2);
	if (!nearest->best || distance < nearest->distance) {
		nearest->best = candidate;
		nearest->distance = distance;
	}
}

const char *nearest_hint(struct nearest *nearest, const char *prefix)
{
	const char *word = nearest->word;
	const char *best = nearest->best;

	if (!best)
		return "";

	/* One edit in three letters is a slip. */
	size_t length = strnlen(strlen(word) > strlen(best) ? word : best, COMPARED_BYTES);
	if (nearest->distance > length / 3 && !is_part(word, best))
		return "";
	snprintf(nearest->hint, sizeof(nearest->hint), "; did you mean '%s%s'?", prefix, best);
	return nearest->hint;
}
