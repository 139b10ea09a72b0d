#include "client/ctl/doctor/machine.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "common/io.h"
#include "common/text.h"

#define LINE_BYTES 128

/* Finds the first line that begins with `key`, and keeps the rest of it without its quotes. */
static bool read_value(const char *path, const char *key, char value[LINE_BYTES])
{
	char line[LINE_BYTES];
	char *text = io_find_line(path, key, line, sizeof(line));

	if (!text)
		return false;
	text += strspn(text, "\"");
	text[strcspn(text, "\"\n")] = '\0';
	text_make_printable(value, LINE_BYTES, text);
	return true;
}

int machine_ptrace_scope(void)
{
	char scope[LINE_BYTES] = "0";

	read_value("/proc/sys/kernel/yama/ptrace_scope", "", scope);
	return (int)strtol(scope, NULL, 10);
}

void machine_describe_board(struct buffer *text)
{
	char vendor[LINE_BYTES];
	char model[LINE_BYTES] = "unknown";

	if (!read_value("/sys/firmware/devicetree/base/model", "", model) &&
	    read_value("/sys/class/dmi/id/product_name", "", model) &&
	    read_value("/sys/class/dmi/id/sys_vendor", "", vendor))
		buffer_printf(text, "%s ", vendor);
	buffer_append_text(text, model);
}

void machine_describe_system(struct buffer *text)
{
	char name[LINE_BYTES] = "unknown";
	struct utsname kernel;

	read_value("/etc/os-release", "PRETTY_NAME=", name);
	uname(&kernel);
	buffer_printf(text, "%s; Linux %s on %s; oozectl %s, %zu-bit", name, kernel.release,
		      kernel.machine, PACKAGE_VERSION, sizeof(void *) * CHAR_BIT);
}
