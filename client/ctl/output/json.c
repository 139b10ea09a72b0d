/*
 * The wire has no types, so they come from the description. A field that is not described is a
 * string: a timer named 42, or labelled "yes", must never turn into a number or a boolean.
 */
#include "client/ctl/output/json.h"

#include <string.h>

#include "common/text.h"

#define DIGITS "0123456789"

static const char *skip_digits(const char *text)
{
	return text && strspn(text, DIGITS) ? text + strspn(text, DIGITS) : NULL;
}

/* Where a number of JSON's form ends, or NULL. */
static const char *skip_number(const char *text)
{
	const char *start = text + (*text == '-');
	const char *at = *start == '0' ? start + 1 : skip_digits(start);

	if (at && *at == '.')
		at = skip_digits(at + 1);
	if (at && (*at == 'e' || *at == 'E'))
		at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
	return at;
}

static void append_string(struct buffer *buffer, const char *text, size_t length)
{
	/* The daemon's text is UTF-8, but a device's name, read here, need not be. */
	bool well_formed = text_is_utf8(text, length);

	buffer_append_text(buffer, "\"");
	for (const char *at = text; at < text + length; at++) {
		unsigned char byte = (unsigned char)*at;
		if (byte == '"' || byte == '\\')
			buffer_printf(buffer, "\\%c", byte);
		else if (byte < ' ' || byte == 0x7f || (byte > 0x7f && !well_formed))
			buffer_printf(buffer, "\\u%04x", byte);
		else if (byte == 0xc2 && (unsigned char)at[1] < 0xa0) /* controls too */
			buffer_printf(buffer, "\\u%04x", (unsigned char)*++at);
		else
			buffer_append(buffer, at, 1);
	}
	buffer_append_text(buffer, "\"");
}

static void append_value(struct buffer *buffer, enum value_type type, const char *text,
			 size_t length)
{
	bool is_number = type == VALUE_INTEGER || type == VALUE_NUMBER || type == VALUE_DURATION ||
			 type == VALUE_ANGLE;
	bool yes = text_equal_span(text, length, "yes") || text_equal_span(text, length, "1");
	bool no = text_equal_span(text, length, "no") || text_equal_span(text, length, "0");

	if (is_number && skip_number(text) == text + length)
		buffer_append(buffer, text, length);
	else if (type == VALUE_BOOLEAN && (yes || no))
		buffer_append_text(buffer, yes ? "true" : "false");
	else
		append_string(buffer, text, length);
}

void json_append_member(struct buffer *buffer, const struct option_table *fields, const char *key,
			const char *value)
{
	int index = options_find(fields, key, strlen(key));
	enum value_type type = index < 0 ? VALUE_TEXT : fields->fields[index].type;

	append_string(buffer, key, strlen(key));
	buffer_append_text(buffer, ":");
	if (index < 0 || !fields->fields[index].list) {
		append_value(buffer, type, value, strlen(value));
		return;
	}
	buffer_append_text(buffer, "[");
	for (size_t length; *value; value += length + (value[length] == ',')) {
		length = strcspn(value, ",");
		if (length == 1 && *value == '-')
			buffer_append_text(buffer, "null");
		else
			append_value(buffer, type, value, length);
		buffer_append_text(buffer, value[length] && value[length + 1] ? "," : "");
	}
	buffer_append_text(buffer, "]");
}
