#include "common/problem.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/text.h"

int problem_set(struct problem *problem, int error, const char *format, ...)
{
	if (!problem)
		return error;

	va_list arguments;
	va_start(arguments, format);
	text_format_printable(problem->message, sizeof(problem->message), format, arguments);
	va_end(arguments);

	problem->error = error;
	problem->id = 0;
	return error;
}

int problem_prefix(struct problem *problem, const char *format, ...)
{
	char prefix[sizeof(problem->message)];
	int id = problem->id;
	va_list arguments;

	va_start(arguments, format);
	text_format_printable(prefix, sizeof(prefix), format, arguments);
	va_end(arguments);

	problem_set(problem, problem->error, "%s%s", prefix, problem->message);
	problem->id = id;
	return problem->error;
}
