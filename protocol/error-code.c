#include "protocol/error-code.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "common/array.h"
#include "common/text.h"

#define CODE(error, code) {error, code},

static const struct {
	int error;
	const char *code;
} codes[] = {ERROR_CODES(CODE) CODE(-ENOMEM, "limit")};

#define ID(id, name, error) [ERROR_##id] = {name, error},

static const struct {
	const char *name;
	int error;
} ids[] = {ERROR_IDS(ID)};

const char *error_code_name(int error)
{
	for (size_t i = 0; i < ARRAY_LENGTH(codes); i++)
		if (codes[i].error == error)
			return codes[i].code;
	return "invalid";
}

int error_code_parse(const char *code)
{
	for (size_t i = 0; i < ARRAY_LENGTH(codes); i++)
		if (strcmp(codes[i].code, code) == 0)
			return codes[i].error;
	return -EPROTO;
}

int problem_raise(struct problem *problem, enum error_id id, const char *subject,
		  const char *format, ...)
{
	va_list arguments;

	if (!problem)
		return ids[id].error;
	va_start(arguments, format);
	text_format_printable(problem->message, sizeof(problem->message), format, arguments);
	va_end(arguments);

	size_t length = strlen(subject);
	bool fits = length < sizeof(problem->subject) && text_is_utf8(subject, length);
	snprintf(problem->subject, sizeof(problem->subject), "%s", fits ? subject : "");
	problem->id = (int)id;
	problem->error = ids[id].error;
	return problem->error;
}

const char *error_id_name(enum error_id id)
{
	return ids[id].name;
}

enum error_id error_id_parse(const char *name)
{
	for (size_t i = ERROR_OTHER + 1; name && i < ARRAY_LENGTH(ids); i++)
		if (strcmp(ids[i].name, name) == 0)
			return (enum error_id)i;
	return ERROR_OTHER;
}
