#include "protocol/field.h"

#include "protocol/limit.h"
#include "protocol/number.h"
#include "protocol/words.h"

void field_key(struct buffer *buffer, const char *key)
{
	buffer_append(buffer, " ", 1);
	buffer_append_text(buffer, key);
	buffer_append(buffer, "=", 1);
}

void field_text(struct buffer *buffer, const char *key, const char *text)
{
	field_key(buffer, key);
	words_quote(buffer, text);
}

void field_boolean(struct buffer *buffer, const char *key, bool value)
{
	field_key(buffer, key);
	buffer_append(buffer, value ? "yes" : "no", value ? 3 : 2);
}

void field_integer(struct buffer *buffer, const char *key, int64_t value)
{
	field_key(buffer, key);
	number_format_integer(buffer, value);
}

void field_number(struct buffer *buffer, const char *key, double value)
{
	field_key(buffer, key);
	number_format(buffer, value);
}

void field_duration(struct buffer *buffer, const char *key, int64_t duration_ns)
{
	int64_t rounding_ns = duration_ns < 0 ? 1 - NS_PER_MS : NS_PER_MS - 1;

	field_key(buffer, key);
	number_format_fixed(buffer, (duration_ns + rounding_ns) / NS_PER_MS, 3);
}
