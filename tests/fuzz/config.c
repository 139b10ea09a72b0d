/* Any file is a configuration, and any words are oozed's flags, or they are refused with a reason.
 */
#include <getopt.h>
#include <stdlib.h>

#include "daemon/arguments.h"
#include "daemon/config/hours-text.h"
#include "daemon/config/load.h"
#include "daemon/config/mistakes.h"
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
	assert((result < 0) == !settings);
	if (result == 0)
		result = mistakes_find(settings, &problem);
	if (result < 0)
		fuzz_check_refusal(result, &problem);
	settings_destroy(settings);
	arguments_finish(&arguments);
}

/* Hours that are taken have periods, which follow one another and keep their IDs. */
static void check_hours(const uint8_t *data, size_t size)
{
	static const int64_t instant = 1800000000;
	char *text = fuzz_text(data, size);
	struct hours hours = {0};
	struct problem problem = {0};
	int result = hours_parse_exceptions(&hours, text, &problem);

	if (result < 0)
		fuzz_check_refusal(result, &problem);
	hours.exception_count = 0;
	result = hours_parse(&hours, text, &problem);
	free(text);
	if (result < 0) {
		fuzz_check_refusal(result, &problem);
		return;
	}

	struct period period = hours_period(&hours, instant);
	assert(period.begin < period.end && instant < period.end);
	assert(period.end - period.begin <= INT64_C(8) * SECONDS_PER_DAY);
	assert(hours_period(&hours, period.end - 1).id == period.id);

	struct period next = hours_period(&hours, period.end);
	assert(next.begin >= period.end && next.id > period.id);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	check_file(data, size);
	check_flags(data, size);
	check_hours(data, size);
	return 0;
}
