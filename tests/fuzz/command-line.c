/* Any words are a command of oozectl, or flags of ooze-pngview, or are refused. Nothing is run. */
#include <getopt.h>
#include <math.h>
#include <stdlib.h>

#include "client/ctl/arguments.h"
#include "client/ctl/short-forms.h"
#include "client/pngview/flags.h"
#include "tests/fuzz/fuzz.h"

static bool is_request(const struct request_spec *command)
{
	for (size_t id = 0; id < REQUEST_COUNT; id++)
		if (command == &request_table[id])
			return true;
	return false;
}

static int parse_request(const struct context *context, char **words)
{
	struct short_forms forms = {0};
	struct request request = {0};
	struct buffer texts = {0};
	int status = short_forms_take(&forms, context->command, words);

	if (status == STATUS_DONE)
		status = arguments_parse_request(context, words, &request, &texts);
	assert(status != STATUS_DONE || request.spec == context->command);
	request_finish(&request);
	buffer_finish(&texts);
	return status;
}

static void check_oozectl(const uint8_t *data, size_t size)
{
	int count;
	char **argv = fuzz_arguments(data, size, &count);
	struct command_line line = {.words = calloc((size_t)count, sizeof(char *))};
	struct problem problem = {0};
	int result = command_line_split(&line, argv + 1, &problem);

	if (result < 0) {
		fuzz_check_refusal(result, &problem);
	} else if (line.command) {
		const struct context context = {.command = line.command};
		struct arguments arguments = {.words = line.words + line.name_length};
		int status = is_request(line.command) ? parse_request(&context, arguments.words)
						      : arguments_parse(&context, &arguments);

		assert(status == STATUS_DONE || status == STATUS_INVALID ||
		       status == STATUS_REFUSED);
	}
	free(line.words);
}

static void check_pngview(const uint8_t *data, size_t size)
{
	int count;
	char **argv = fuzz_arguments(data, size, &count);
	struct flags flags;
	struct problem problem = {0};

	optind = 0;
	int result = flags_parse(&flags, count, argv, &problem);
	if (result < 0)
		fuzz_check_refusal(result, &problem);
	if (result != 0)
		return;
	assert(flags.path && flags.background <= 0xffff && fabs(flags.layer) <= 1e6);
	assert(!isinf(flags.x) && !isinf(flags.y) && isfinite(flags.timeout_ms));
}

void fuzz_command_line(const uint8_t *data, size_t size)
{
	check_oozectl(data, size);
	check_pngview(data, size);
}
