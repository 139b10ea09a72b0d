#include "client/mqtt/log.h"

#include <stdio.h>
#include <string.h>

#include "common/text.h"

void log_line(const char *format, ...)
{
	static char last[1024];
	char line[sizeof(last)];
	va_list arguments;

	va_start(arguments, format);
	text_format_printable(line, sizeof(line), format, arguments);
	va_end(arguments);
	if (strcmp(line, last) != 0)
		fprintf(stderr, "ooze-mqtt: %s\n", line);
	memcpy(last, line, strlen(line) + 1);
}
