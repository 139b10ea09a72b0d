/* Fields as JSON. */
#pragma once

#include "protocol/options.h"

/* Appends `"key":value`, with the value in the type that `fields` gives the key. */
void json_append_member(struct buffer *buffer, const struct option_table *fields, const char *key,
			const char *value);
