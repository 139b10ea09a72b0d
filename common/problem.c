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
	return error;
}
