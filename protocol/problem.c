#include "protocol/problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "protocol/limit.h"
#include "protocol/text.h"

static const struct {
	int error;
	const char *code;
} codes[] = {
	{-EBUSY, "not-ready"}, {-EINVAL, "invalid"}, {-ENOENT, "not-found"}, {-E2BIG, "limit"},
	{-EACCES, "denied"},   {-EIO, "storage"},    {-ETIME, "timeout"},    {-ENOMEM, "limit"},
};

int problem_set(struct problem *problem, int error, const char *format, ...)
{
	if (!problem)
		return error;

	va_list arguments;
	va_start(arguments, format);
	text_format_printable(problem->message, sizeof(problem->message), format, arguments);
	va_end(arguments);

	problem->error = error;
	return error;
}

const char *problem_code(int error)
{
	for (size_t i = 0; i < ARRAY_LENGTH(codes); i++)
		if (codes[i].error == error)
			return codes[i].code;
	return "invalid";
}

int problem_error(const char *code)
{
	for (size_t i = 0; i < ARRAY_LENGTH(codes); i++)
		if (strcmp(codes[i].code, code) == 0)
			return codes[i].error;
	return -EPROTO;
}
