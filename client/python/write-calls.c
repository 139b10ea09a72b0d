/* Prints ooze/calls.py, a method for each row of the request table: `make update-python`. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/request.h"

/* These need more than a line, and requests.py or the connections have them. */
static bool is_written_by_hand(enum request_id id)
{
	return id == REQUEST_IMAGE_SET || id == REQUEST_WALL_SET || id == REQUEST_WALL_ADD ||
	       id == REQUEST_WATCH || id == REQUEST_BEGIN || id == REQUEST_COMMIT;
}

static const char *type_of(const struct field *argument)
{
	switch (argument->type) {
	case VALUE_INTEGER:
		return "int";
	case VALUE_NUMBER:
		return "float";
	case VALUE_DURATION:
		return "Duration";
	case VALUE_POINT:
	case VALUE_SUBJECT:
	case VALUE_DIMENSIONS:
		return "Pair";
	default:
		return "str";
	}
}

static void print_identifier(const char *words)
{
	for (; *words; words++)
		putchar(isalpha(*words) ? tolower(*words) : '_');
}

static void print_name(const struct field *argument)
{
	if (argument->type == VALUE_POINT)
		printf("point");
	else if (argument->type == VALUE_SUBJECT)
		printf("subjects");
	else if (argument->type == VALUE_DIMENSIONS)
		printf("size");
	else
		print_identifier(argument->name);
}

static void print_signature(const struct request_spec *request, size_t count)
{
	bool repeats = request->flags & FLAG_REPEATS;

	printf("\n    def ");
	print_identifier(request->name);
	printf("(self");
	for (size_t i = 0; i < count; i++) {
		bool last = i == count - 1;

		printf(last && repeats ? ", /, *" : ", ");
		print_name(&request->arguments[i]);
		printf(": %s", type_of(&request->arguments[i]));
		if (last && request->flags & FLAG_OPTIONAL)
			printf(" | None = None");
	}
	printf("%s, **options: Value) -> Result:\n", count && !repeats ? ", /" : "");
}

static void print_argument(const struct field *argument, unsigned flags)
{
	if (flags & FLAG_OPTIONAL)
		printf("*_given(");
	else if (flags & FLAG_REPEATS)
		printf("*");
	else if (argument->type == VALUE_DIMENSIONS)
		printf("spell(");
	print_name(argument);
	if (flags & FLAG_OPTIONAL)
		printf(")");
	else if (argument->type == VALUE_DIMENSIONS)
		printf(", \"x\")");
}

static void print_method(const struct request_spec *request)
{
	size_t count = request_spec_argument_count(request);

	print_signature(request, count);
	printf("        \"\"\"%c%s.\"\"\"\n", toupper(request->help[0]), request->help + 1);
	printf("        return self._call(\"%s\", [", request->name);
	for (size_t i = 0; i < count; i++) {
		printf("%s", i ? ", " : "");
		print_argument(&request->arguments[i], i == count - 1 ? request->flags : 0);
	}
	printf("], options)\n");
}

int main(void)
{
	printf("\"\"\"A method for each request. `make update-python` writes this from the "
	       "table.\"\"\"\n"
	       "\n# fmt: off\n"
	       "from .requests import Duration, Pair, Requester, Result, Value, spell\n\n\n"
	       "def _given(argument: object) -> list[object]:\n"
	       "    return [] if argument is None else [argument]\n\n\n"
	       "class Calls(Requester[Result]):\n"
	       "    \"\"\"Options are those of `oozectl REQUEST --help`, with _ for a "
	       "dash.\"\"\"\n");
	for (enum request_id id = 0; id < REQUEST_COUNT; id++)
		if (!is_written_by_hand(id) && !(request_table[id].flags & FLAG_INTERNAL))
			print_method(&request_table[id]);
	return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
