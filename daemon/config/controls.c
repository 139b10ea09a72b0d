#include "daemon/config/controls.h"

#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "daemon/config/calibration.h"
#include "daemon/config/combination.h"
#include "daemon/memory.h"
#include "daemon/store/decimal.h"
#include "protocol/limit.h"

#define PATTERN_BYTES_MAX 256

static const char *const accel_names[] = {"adaptive", "flat", NULL};

static const struct field device_fields[] = {
	[DEVICE_OPTION_MATCH] = {.name = "match", .type = VALUE_TEXT, .max = PATTERN_BYTES_MAX},
	[DEVICE_OPTION_POINTER] = {.name = "pointer", .type = VALUE_NAME},
	[DEVICE_OPTION_ACCEL] = {.name = "accel", .type = VALUE_CHOICE, .choices = accel_names},
	[DEVICE_OPTION_SPEED] = {.name = "speed", .type = VALUE_NUMBER, .min = -1, .max = 1},
	[DEVICE_OPTION_CALIBRATION] = {.name = "calibration", .type = VALUE_TEXT, .max = 512},
	[DEVICE_OPTION_DEAD_ZONE] = {.name = "dead-zone", .type = VALUE_DISTANCE},
	[DEVICE_OPTION_IGNORE] = {.name = "ignore", .type = VALUE_BOOLEAN},
	[DEVICE_OPTION_FORWARD] = {.name = "forward", .type = VALUE_BOOLEAN},
};

static const struct field button_fields[] = {
	[BUTTON_OPTION_DEVICE] = {.name = "device", .type = VALUE_TEXT, .max = PATTERN_BYTES_MAX},
	[BUTTON_OPTION_CODE] = {.name = "code", .type = VALUE_TEXT, .max = 512},
	[BUTTON_OPTION_DEBOUNCE] = {.name = "debounce", .type = VALUE_DURATION},
	[BUTTON_OPTION_REQUEST] = {.name = "request", .type = VALUE_TEXT, .max = LIMIT_LINE_BYTES},
	[BUTTON_OPTION_HOLD] = {.name = "hold", .type = VALUE_DURATION},
	[BUTTON_OPTION_DURING] = {.name = "during",
				  .type = VALUE_TEXT,
				  .max = LIMIT_NAME_BYTES + 1},
	[BUTTON_OPTION_VIRTUAL] = {.name = "virtual", .type = VALUE_BOOLEAN},
};

static const struct field rule_fields[] = {
	[RULE_OPTION_EVERY] = {.name = "count", .type = VALUE_INTEGER, .min = 1, .max = 1e6},
	[RULE_OPTION_WITHIN] = {.name = "within", .type = VALUE_DURATION},
	[RULE_OPTION_DURING] = {.name = "during", .type = VALUE_TEXT, .max = LIMIT_NAME_BYTES + 1},
};

const struct option_table rule_option_table = {rule_fields, ARRAY_LENGTH(rule_fields)};
const struct option_table device_option_table = {device_fields, ARRAY_LENGTH(device_fields)};
const struct option_table button_option_table = {button_fields, ARRAY_LENGTH(button_fields)};

static int check_dead_zone(const struct value *value, struct problem *problem)
{
	if (value->length.amount > (value->length.percent ? 100 : 0))
		return problem_set(problem, -EINVAL, "'%.64s' is not a share from 0%% to 100%%",
				   value->text);
	return 0;
}

int device_option_refine(size_t index, struct value *value, struct problem *problem)
{
	struct calibration calibration;

	if (index == DEVICE_OPTION_MATCH && *value->text == '\0')
		return problem_set(problem, -EINVAL, "it is empty; * matches every device");
	if (index == DEVICE_OPTION_CALIBRATION && *value->text)
		return calibration_parse(value->text, &calibration, problem);
	return index == DEVICE_OPTION_DEAD_ZONE ? check_dead_zone(value, problem) : 0;
}

/* A section has no connection: nothing to answer to, to own things or to send an image. */
static int check_request_kind(const struct request *request, const char *kind,
			      struct problem *problem)
{
	if (request->spec->flags & (FLAG_QUESTION | FLAG_CONTROL) ||
	    request->id == REQUEST_IMAGE_SET)
		return problem_set(problem, -EINVAL, "a %s cannot make the request '%s'", kind,
				   request->spec->name);
	if (request_flag(request, "owned"))
		return problem_set(problem, -EINVAL,
				   "only a connection can make something 'owned'");
	return 0;
}

/* Otherwise the fault would show only when a player's coin was refused. */
static int check_price(const struct request *request, struct problem *problem)
{
	const struct value *price = request->id == REQUEST_TIMER_ADD
					    ? options_get(&request->options, ADD_OPTION_VALUE)
					    : NULL;

	return price ? decimal_parse(price->text, &(struct decimal){0}, problem) : 0;
}

int configured_request_parse(struct configured_request *parsed, const char *text,
			     struct problem *problem)
{
	*parsed = (struct configured_request){.line = memory_copy_text(text)};

	struct words *words = &parsed->words;
	int error = words_split(words, parsed->line, strlen(parsed->line), problem);

	if (!error)
		error = request_parse(&parsed->request, words->items, words->count, problem);
	return error;
}

void configured_request_finish(struct configured_request *parsed)
{
	request_finish(&parsed->request);
	words_finish(&parsed->words);
	free(parsed->line);
}

int configured_request_check(const char *text, const char *kind, struct problem *problem)
{
	struct configured_request parsed;
	int error = configured_request_parse(&parsed, text, problem);

	if (!error)
		error = check_request_kind(&parsed.request, kind, problem);
	if (!error)
		error = check_price(&parsed.request, problem);
	configured_request_finish(&parsed);
	return error;
}

int button_option_refine(size_t index, struct value *value, struct problem *problem)
{
	/* `debounce=20` means 20 s, and would quietly swallow coins. */
	bool unitless = value->text[strspn(value->text, "0123456789")] == '\0';

	if (index == BUTTON_OPTION_DEBOUNCE && unitless && value->duration_ns > 0)
		return problem_set(problem, -EINVAL, "'%.64s' needs a unit, as in %.64sms",
				   value->text, value->text);
	if (index == BUTTON_OPTION_CODE)
		return combination_parse(value->text, &(struct combination){0}, problem);
	return index == BUTTON_OPTION_REQUEST
		       ? configured_request_check(value->text, "button", problem)
		       : 0;
}
