#include "client/meter/log.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/text.h"

void meter_log(const char *format, ...)
{
	char printable[2048];
	va_list arguments;

	va_start(arguments, format);
	text_format_printable(printable, sizeof(printable), format, arguments);
	va_end(arguments);
	fprintf(stderr, "oozectl: meter: %s\n", printable);
}
