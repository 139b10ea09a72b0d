/*
 * The wire has no types, so they go by key. A key that is not listed here is a string: a timer
 * named 42, or labelled "yes", must never turn into a number or a boolean.
 */
#include "client/ctl/output/json.h"

#include <string.h>

#include "common/text.h"

#define DIGITS "0123456789"

static const char number_keys[] =
	" added area bytes charges clients columns count duration facing fingers fov frames height"
	" dropped frames-with frames-without memory memory-budget"
	" holds id line max period plane planes progress radius range remaining rotate rows runs"
	" seconds segments timers turn-rate uptime value width wiped x y ";

static const char boolean_keys[] =
	" forward free leased metered more persist pressed protected repeated show shown stored"
	" tracking visible ";

static bool is_listed(const char *list, const char *key)
{
	size_t length = strlen(key);

	for (const char *at = list; at[1]; at = strchr(at + 1, ' '))
		if (strncmp(at + 1, key, length) == 0 && at[1 + length] == ' ')
			return true;
	return false;
}

static const char *skip_digits(const char *text)
{
	return text && strspn(text, DIGITS) ? text + strspn(text, DIGITS) : NULL;
}

static bool is_json_number(const char *text)
{
	const char *start = text + (*text == '-');
	const char *at = *start == '0' ? start + 1 : skip_digits(start);

	if (at && *at == '.')
		at = skip_digits(at + 1);
	if (at && (*at == 'e' || *at == 'E'))
		at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
	return at && *at == '\0';
}

static void append_span(struct buffer *buffer, const char *text, size_t length)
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

static void append_string(struct buffer *buffer, const char *text)
{
	append_span(buffer, text, strlen(text));
}

void json_append_member(struct buffer *buffer, const char *key, const char *value)
{
	bool yes = strcmp(value, "yes") == 0;

	append_string(buffer, key);
	buffer_append_text(buffer, ":");
	if (is_listed(number_keys, key) && is_json_number(value))
		buffer_append_text(buffer, value);
	else if (is_listed(boolean_keys, key) && (yes || strcmp(value, "no") == 0))
		buffer_append_text(buffer, yes ? "true" : "false");
	else
		append_string(buffer, value);
}

static void append_answer(struct buffer *buffer, const char *key, const char *entry, size_t length)
{
	if (length == 1 && *entry == '-')
		buffer_append_text(buffer, "null");
	else if (strcmp(key, "visible") == 0)
		buffer_append_text(buffer, *entry == '1' ? "true" : "false");
	else if (strcmp(key, "segment") == 0)
		buffer_append(buffer, entry, length);
	else
		append_span(buffer, entry, length);
}

void json_append_answers(struct buffer *buffer, const char *key, const char *value)
{
	if (!is_listed(" reason segment visible wall ", key)) {
		json_append_member(buffer, key, value);
		return;
	}
	append_string(buffer, key);
	buffer_append_text(buffer, ":[");
	for (size_t length; *value; value += length + (value[length] == ',')) {
		length = strcspn(value, ",");
		append_answer(buffer, key, value, length);
		buffer_append_text(buffer, value[length] ? "," : "");
	}
	buffer_append_text(buffer, "]");
}
