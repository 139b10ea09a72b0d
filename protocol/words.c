#include "protocol/words.h"

#include <stdlib.h>
#include <string.h>

#include "common/text.h"

void words_finish(struct words *words)
{
	free(words->items);
	*words = (struct words){0};
}

static bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

static size_t first_word_offset(const char *line, size_t length)
{
	size_t at = length >= 3 && memcmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;

	while (at < length && is_blank(line[at]))
		at++;
	return at;
}

bool words_line_is_empty(const char *line, size_t length)
{
	size_t at = first_word_offset(line, length);

	return at == length || line[at] == '#';
}

static int push(struct words *words, char *word)
{
	if (words->count == words->capacity) {
		size_t capacity = words->capacity * 2 + 16;
		char **items = realloc(words->items, capacity * sizeof(*items));
		if (!items)
			return -ENOMEM;
		words->items = items;
		words->capacity = capacity;
	}
	words->items[words->count++] = word;
	return 0;
}

/* Unquotes the word at `*cursor` in place, and moves the cursor past it. */
static int take_word(char **cursor, struct problem *problem)
{
	char *word = *cursor;
	char *in = word;
	char *out = word;
	bool quoted = false;

	for (; *in && (quoted || !is_blank(*in)); in++) {
		if (*in == '"') {
			quoted = !quoted;
		} else if (*in != '\\' || !quoted) {
			*out++ = *in;
		} else if (in[1] == '\\' || in[1] == '"' || in[1] == 'n') {
			in++;
			*out++ = (char)(*in == 'n' ? '\n' : *in);
		} else {
			return problem_set(problem, -EINVAL,
					   "unknown escape '%.2s': use \\\\, \\\" or \\n", in);
		}
	}
	*cursor = *in ? in + 1 : in;
	*out = '\0';
	if (quoted)
		return problem_set(problem, -EINVAL, "the quote in '%.64s' is never closed", word);
	return 0;
}

int words_split(struct words *words, char *line, size_t length, struct problem *problem)
{
	words->count = 0;
	if (words_line_is_empty(line, length))
		return 0;
	if (!text_is_utf8(line, length))
		return problem_set(problem, -EINVAL, "the line is not UTF-8 text");

	line[length] = '\0';
	for (char *cursor = line + first_word_offset(line, length); *cursor;) {
		if (is_blank(*cursor)) {
			cursor++;
			continue;
		}
		if (push(words, cursor) < 0)
			return problem_set(problem, -ENOMEM, "out of memory");
		int error = take_word(&cursor, problem);
		if (error)
			return error;
	}
	return 0;
}

void words_quote(struct buffer *buffer, const char *text)
{
	size_t bare = 0;

	while ((unsigned char)text[bare] > ' ' && text[bare] != '"' && text[bare] != '\\')
		bare++;
	if (bare > 0 && text[bare] == '\0') {
		buffer_append(buffer, text, bare);
		return;
	}

	buffer_append_text(buffer, "\"");
	while (*text) {
		size_t plain = strcspn(text, "\\\"\n");
		buffer_append(buffer, text, plain);
		text += plain;
		if (*text) {
			buffer_append_text(buffer, "\\");
			buffer_append(buffer, *text == '\n' ? "n" : text, 1);
			text++;
		}
	}
	buffer_append_text(buffer, "\"");
}
