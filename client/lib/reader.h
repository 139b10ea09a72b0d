/* Reading a reply's fields into a struct. A field that is missing or malformed sets `failed`. */
#pragma once

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "client/ooze.h"

struct reader {
	const struct ooze_fields *fields;
	bool failed;
};

static inline const char *read_text(struct reader *reader, const char *key)
{
	const char *text = ooze_fields_text(reader->fields, key);

	reader->failed |= !text;
	return text ? text : "";
}

static inline void read_copy(struct reader *reader, const char *key, char *copy, size_t size)
{
	reader->failed |= (size_t)snprintf(copy, size, "%s", read_text(reader, key)) >= size;
}

/* Counts from 1, so that 0 stands for a word that a later daemon added. */
static inline int read_choice(struct reader *reader, const char *key, const char *const *choices)
{
	const char *text = read_text(reader, key);

	for (int i = 0; choices[i]; i++)
		if (strcmp(choices[i], text) == 0)
			return i + 1;
	return 0;
}

static inline double read_number(struct reader *reader, const char *key)
{
	double number = ooze_fields_number(reader->fields, key, NAN);

	reader->failed |= isnan(number) != 0;
	return number;
}

static inline int64_t read_count(struct reader *reader, const char *key, int64_t most)
{
	double count = ooze_fields_number(reader->fields, key, -1);

	reader->failed |= count < 0 || count > (double)most;
	return reader->failed ? 0 : (int64_t)count;
}
