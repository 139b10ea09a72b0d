/* Fields as JSON. */
#pragma once

#include "common/buffer.h"

/* Appends `"key":value`, with the value in the type that the key has. */
void json_append_member(struct buffer *buffer, const char *key, const char *value);

/* The same for a field of `sees`, whose lists become arrays. */
void json_append_answers(struct buffer *buffer, const char *key, const char *value);
