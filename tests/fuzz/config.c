/* Any file is a configuration, and any words are oozed's flags, or they are refused with a reason.
 */
#include <getopt.h>
#include <stdlib.h>

#include "daemon/arguments.h"
#include "daemon/config/load.h"
#include "tests/fuzz/fuzz.h"

static void check_file(const uint8_t *data, size_t size)
{
	char *text = fuzz_text(data, size);
	struct settings *settings = NULL;
	struct problem problem = {0};
	int result = settings_parse(text, size, &settings, &problem);

	if (result < 0)
		fuzz_check_refusal(result, &problem);
	assert((result < 0) == !settings);
	settings_destroy(settings);
	free(text);
}

static void check_flags(const uint8_t *data, size_t size)
{
	struct arguments arguments;
	struct settings *settings = NULL;
	struct problem problem = {0};
	int count;
	char **argv = fuzz_arguments(data, size, &count);

	optind = 0;
	int result = arguments_parse(&arguments, count, argv, &problem);
	arguments.config = "/dev/null";
	if (result == 0)
		result = arguments_load_settings(&arguments, &settings, &problem);
	if (result < 0)
		fuzz_check_refusal(result, &problem);
	assert((result < 0) == !settings);
	settings_destroy(settings);
	arguments_finish(&arguments);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	check_file(data, size);
	check_flags(data, size);
	return 0;
}
