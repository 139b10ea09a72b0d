/*
 * The syntax is read here, and not by a library such as inih, which cuts long lines and headings
 * short, ends a value at " ;" even in quotes, and reports neither bare keys nor empty sections.
 */
#include "protocol/config-reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/array.h"
#include "common/text.h"
#include "protocol/limit.h"
#include "protocol/words.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

struct reader {
	const char *file_name;
	const struct reader_sink *sink;
	struct problem *problem;
	char *next;
	char *end;
	unsigned line_number;
	int error;
};

/* The length of the blank at the start of `text`, or 0. Web pages put the last two in text. */
static size_t blank_length(const char *text)
{
	static const char *const blanks[] = {" ", "\t", "\f", NO_BREAK_SPACE, BYTE_ORDER_MARK};

	for (size_t i = 0; i < ARRAY_LENGTH(blanks); i++)
		if (strncmp(text, blanks[i], strlen(blanks[i])) == 0)
			return strlen(blanks[i]);
	return 0;
}

static char *skip_blanks(char *text)
{
	while (blank_length(text))
		text += blank_length(text);
	return text;
}

static char *trim(char *text)
{
	char *start = skip_blanks(text);
	char *end = start;

	for (char *at = start; *at; at = skip_blanks(end))
		end = at + 1;
	*end = '\0';
	return start;
}

/* A # that has text right behind it is a colour, or part of a label. */
static bool begins_comment(const char *text)
{
	return *text == ';' || (*text == '#' && (text[1] == '\0' || blank_length(text + 1)));
}

static void cut_comment(char *line)
{
	bool quoted = false;

	for (char *at = line; *at; at++) {
		if (quoted && *at == '\\' && at[1])
			at++;
		else if (*at == '"')
			quoted = !quoted && at > line && strchr(" \t=:", at[-1]);
		else if (!quoted && blank_length(at) && begins_comment(at + blank_length(at))) {
			*at = '\0';
			return;
		}
	}
}

static int take_heading(struct reader *reader, char *line)
{
	char origin[256];
	char *close = strrchr(line, ']');

	if (!close)
		return problem_set(reader->problem, -EINVAL, "'%.64s' lacks its closing ]", line);
	const char *rest = skip_blanks(close + 1);
	if (*rest && *rest != '#' && *rest != ';')
		return problem_set(reader->problem, -EINVAL,
				   "'%.64s' follows the heading; put each key on a line of its own",
				   rest);
	*close = '\0';
	snprintf(origin, sizeof(origin), "%s:%u", reader->file_name, reader->line_number);
	return reader->sink->section(reader->sink->data, trim(line + 1), origin, reader->problem);
}

/* Lines end in LF, CRLF or CR. */
static char *cut_line(struct reader *reader)
{
	char *line = reader->next;
	char *end = line + strcspn(line, "\r\n");

	reader->next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
	reader->line_number++;
	if (end < reader->end && *end == '\0') {
		reader->error = problem_set(reader->problem, -EINVAL,
					    "a NUL byte; save the file as UTF-8, not UTF-16");
	} else if (end - line > LIMIT_LINE_BYTES) {
		reader->error = problem_set(reader->problem, -E2BIG,
					    "the line is longer than %d bytes", LIMIT_LINE_BYTES);
	}
	*end = '\0';
	return line;
}

static int unquote(char *text, const char **value, struct problem *problem)
{
	struct words words = {0};
	int error = words_split(&words, text, strlen(text), problem);

	if (!error && words.count > 1)
		error = problem_set(problem, -EINVAL, "'%.64s' follows the closing quote",
				    words.items[1]);
	if (!error)
		*value = words.items[0];
	words_finish(&words);
	return error;
}

static int take_key(struct reader *reader, char *line)
{
	const char *key = trim(strsep(&line, "=:"));
	char *text = line ? trim(line) : NULL;
	bool quoted = text && *text == '"';
	const char *value = text;
	int error = quoted ? unquote(text, &value, reader->problem) : 0;

	return error ? error
		     : reader->sink->key(reader->sink->data, key, value, quoted, reader->problem);
}

static int take_line(struct reader *reader)
{
	char *line = skip_blanks(cut_line(reader));

	if (reader->error || *line == '\0' || *line == '#' || *line == ';')
		return reader->error;
	cut_comment(line);
	if (!text_is_utf8(line, strlen(line)))
		return problem_set(reader->problem, -EINVAL,
				   "the line is not UTF-8; save the file as UTF-8");
	return *line == '[' ? take_heading(reader, line) : take_key(reader, line);
}

int reader_read_text(const char *file_name, const char *text, size_t length,
		     const struct reader_sink *sink, struct problem *problem)
{
	char *copy = calloc(1, length + 1);
	if (!copy)
		return problem_set(problem, -E2BIG, "%s: out of memory", file_name);

	struct problem cause = {0};
	struct reader reader = {
		.file_name = file_name,
		.sink = sink,
		.problem = &cause,
		.next = copy,
		.end = copy + length,
	};

	if (length)
		memcpy(copy, text, length);
	sink->begin(sink->data);
	while (!reader.error && reader.next < reader.end)
		reader.error = take_line(&reader);
	free(copy);
	if (reader.error)
		problem_set(problem, reader.error, "%s:%u: %s", file_name, reader.line_number,
			    cause.message);
	return reader.error;
}
