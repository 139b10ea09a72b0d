/* Writing the ` key=value` fields of replies, events and requests. */
#pragma once

#include <stdint.h>

#include "protocol/buffer.h"

/* Appends ` key=`, for a value that the caller writes. */
void field_key(struct buffer *buffer, const char *key);

void field_text(struct buffer *buffer, const char *key, const char *text);
void field_boolean(struct buffer *buffer, const char *key, bool value);
void field_integer(struct buffer *buffer, const char *key, int64_t value);

/* Reads back as the same double. */
void field_number(struct buffer *buffer, const char *key, double value);

/* Seconds with three decimals, rounded away from zero: only nothing reads 0.000. */
void field_duration(struct buffer *buffer, const char *key, int64_t duration_ns);
