#include "daemon/store/format-1.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/digest.h"
#include "daemon/memory.h"
#include "protocol/field.h"
#include "protocol/value.h"

#define HEADING "ooze-state "
#define ENDING_LENGTH (sizeof("end 0123456789abcdef\n") - 1)

/* DIGEST_PRIME times this is 1, so a digest can be taken apart from its end. */
#define DIGEST_INVERSE UINT64_C(0xce965057aff6957b)

/* Format 1 has no mark, no CR at the end of a line, no blank line, and a final LF. */
static void undo_editor(struct buffer *text)
{
	size_t kept = 0;

	if (text->length >= 3 && memcmp(text->data, "\xef\xbb\xbf", 3) == 0)
		buffer_consume(text, 3);
	buffer_append_text(text, "\n");
	for (size_t i = 0; i < text->length; i++) {
		char byte = text->data[i];
		bool blank = byte == '\n' && (kept == 0 || text->data[kept - 1] == '\n');

		if (!blank && (byte != '\r' || text->data[i + 1] != '\n'))
			text->data[kept++] = byte;
	}
	buffer_truncate(text, kept);
}

/*
 * Finds the one byte that would give the body this digest. At each place, the digest of what lies
 * before it and the digest that is needed after it leave one candidate, which is a byte by chance
 * once in 2^56 tries.
 */
static bool mend_body(uint8_t *body, size_t length, uint64_t wanted)
{
	uint64_t before = digest_bytes(body, length);

	for (size_t i = length; i-- > 0;) {
		before = before * DIGEST_INVERSE ^ body[i];

		uint64_t byte = wanted * DIGEST_INVERSE ^ before;
		if (byte <= UINT8_MAX) {
			body[i] = (uint8_t)byte;
			return true;
		}
		wanted = wanted * DIGEST_INVERSE ^ body[i];
	}
	return false;
}

/* Whether the ending is right for the body, or is so once one byte has been mended. */
static bool mend(struct buffer *text)
{
	if (text->length <= strlen(HEADING) + ENDING_LENGTH)
		return false;

	size_t length = text->length - ENDING_LENGTH;
	char *ending = text->data + length;
	char expected[ENDING_LENGTH + 1];
	size_t wrong = 0;

	snprintf(expected, sizeof(expected), "end %016" PRIx64 "\n",
		 digest_bytes(text->data, length));
	for (size_t i = 0; i < ENDING_LENGTH; i++)
		wrong += ending[i] != expected[i];
	if (wrong > 1)
		return mend_body((uint8_t *)text->data, length, strtoull(ending + 4, NULL, 16));
	memcpy(ending, expected, ENDING_LENGTH);
	return true;
}

int format_1_identify(struct buffer *text, bool *mended, struct problem *problem)
{
	uint64_t found = digest_bytes(text->data, text->length);
	bool whole = mend(text);

	if (!whole) {
		undo_editor(text);
		whole = mend(text);
	}
	if (!whole)
		return problem_set(problem, -EINVAL, "its checksum is wrong");
	*mended = digest_bytes(text->data, text->length) != found;

	long format = strtol(text->data + strlen(HEADING), NULL, 10);
	if (memcmp(text->data, HEADING, strlen(HEADING)) != 0 || format < 1 || format > INT16_MAX ||
	    text->data[text->length - ENDING_LENGTH - 1] != '\n')
		return problem_set(problem, -EINVAL, "it is not a state file");
	return (int)format;
}

struct reader {
	file_reader read_file;
	void *data;
	struct buffer *rows;
	struct problem *problem;
	struct words words;
	int lost_icons;

	struct row timer; /* the latest */
	struct buffer state;
	struct buffer options;
};

static int read_size(const struct reader *reader, struct dimensions *size)
{
	static const struct field field = {"WxH", VALUE_DIMENSIONS, .max = LIMIT_COORDINATE};
	struct value value;

	if (reader->words.count != 4 || value_parse(&field, reader->words.items[2], &value, NULL))
		return problem_set(reader->problem, -EINVAL, "its size is malformed");
	*size = value.dimensions;
	return 0;
}

static int read_space(struct reader *reader)
{
	struct dimensions size = {0};

	int error = read_size(reader, &size);
	if (!error)
		ROWS_APPEND(reader->rows, ROW_PUT, TABLE_SPACES, cell_text(reader->words.items[1]),
			    cell_integer(size.width), cell_integer(size.height),
			    cell_text(reader->words.items[3]));
	return error;
}

static int read_image(struct reader *reader)
{
	struct dimensions size = {0};
	struct buffer rgba = {0};
	char name[32];

	if (read_size(reader, &size))
		return -EINVAL;

	uint64_t digest = strtoull(reader->words.items[3], NULL, 16);
	snprintf(name, sizeof(name), FORMAT_1_ICON_PREFIX "%016" PRIx64, digest);
	if (reader->read_file(name, &rgba, reader->data) == 0 &&
	    rgba.length == (uint64_t)size.width * (uint64_t)size.height * 4 &&
	    (digest_bytes(rgba.data, rgba.length) == digest ||
	     mend_body((uint8_t *)rgba.data, rgba.length, digest)))
		ROWS_APPEND(reader->rows, ROW_PUT, TABLE_IMAGES, cell_text(reader->words.items[1]),
			    cell_integer(size.width), cell_integer(size.height),
			    cell_blob(rgba.data, rgba.length));
	else
		reader->lost_icons++;
	buffer_finish(&rgba);
	return 0;
}

static const char *fields_text(const struct buffer *fields)
{
	return fields->length > 0 ? fields->data + 1 : "";
}

static int read_field(struct reader *reader, char *key)
{
	static const struct field seconds = {"remaining", VALUE_DURATION, .min = 0};
	static const char *const state_keys[] = {"ready",   "paused", "armed",
						 "expired", "warned", "gauge"};
	struct cell *cells = reader->timer.cells;
	struct buffer *fields = &reader->options;
	char *text = strchr(key, '=');
	struct value value;

	if (!text)
		return problem_set(reader->problem, -EINVAL, "'%s' has no value", key);
	*text++ = '\0';
	if (strcmp(key, "remaining") == 0 || strcmp(key, "duration") == 0) {
		if (value_parse(&seconds, text, &value, reader->problem))
			return -EINVAL;
		cells[*key == 'r' ? TIMERS_REMAINING_NS : TIMERS_DURATION_NS] =
			cell_integer(value.duration_ns);
		return 0;
	}
	if (strcmp(key, "icon") == 0 || strcmp(key, "space") == 0)
		cells[*key == 'i' ? TIMERS_ICON : TIMERS_SPACE] = cell_text(text);
	for (size_t i = 0; i < ARRAY_LENGTH(state_keys); i++)
		if (strcmp(key, state_keys[i]) == 0)
			fields = &reader->state;
	field_text(fields, key, text);
	return 0;
}

static int read_timer(struct reader *reader)
{
	int error = 0;

	buffer_truncate(&reader->state, 0);
	buffer_truncate(&reader->options, 0);
	reader->timer = (struct row){ROW_PUT, TABLE_TIMERS, {cell_text(reader->words.items[1])}};
	for (size_t i = 2; !error && i < reader->words.count; i++)
		error = read_field(reader, reader->words.items[i]);
	if (reader->state.failed || reader->options.failed)
		memory_check(NULL);
	reader->timer.cells[TIMERS_STATE] = cell_text(fields_text(&reader->state));
	reader->timer.cells[TIMERS_OPTIONS] = cell_text(fields_text(&reader->options));
	rows_append(reader->rows, &reader->timer);
	return error;
}

static int read_once(struct reader *reader)
{
	if (reader->timer.table != TABLE_TIMERS)
		return problem_set(reader->problem, -EINVAL, "the ID belongs to no timer");
	ROWS_APPEND(reader->rows, ROW_PUT, TABLE_ONCE, reader->timer.cells[TIMERS_NAME],
		    cell_text(reader->words.items[1]));
	return 0;
}

static int read_line(struct reader *reader, char *line, size_t length)
{
	static const struct {
		const char *kind;
		int (*read)(struct reader *reader);
	} kinds[] = {
		{"once", read_once},
		{"timer", read_timer},
		{"image", read_image},
		{"space", read_space},
	};

	if (words_split(&reader->words, line, length, reader->problem))
		return -EINVAL;
	for (size_t i = 0; reader->words.count >= 2 && i < ARRAY_LENGTH(kinds); i++)
		if (strcmp(reader->words.items[0], kinds[i].kind) == 0 && *reader->words.items[1])
			return kinds[i].read(reader);
	return problem_set(reader->problem, -EINVAL, "it is of no known kind");
}

int format_1_read(const struct buffer *text, file_reader read_file, void *data, struct buffer *rows,
		  struct problem *problem)
{
	struct reader reader = {read_file, data, rows, .problem = problem};
	size_t length = text->length - ENDING_LENGTH;
	char *body = memory_copy(text->data, length); /* it ends in a newline */
	char *line = (char *)memchr(body, '\n', length) + 1;
	int error = 0;

	for (size_t number = 2; !error && line < body + length; number++) {
		char *end = memchr(line, '\n', (size_t)(body + length - line));
		if (read_line(&reader, line, (size_t)(end - line)))
			error = problem_set(problem, -EINVAL, "line %zu: %s", number,
					    problem->message);
		line = end + 1;
	}
	words_finish(&reader.words);
	buffer_finish(&reader.state);
	buffer_finish(&reader.options);
	free(body);
	return error ? error : reader.lost_icons;
}
