/* The typed calls for paid time and its takings. */
#include <math.h>
#include <stdio.h>

#include "client/lib/internal.h"

/* A double holds every count and ID up to here. */
#define WHOLE_MAX 0x1p53

int ooze_timer_use(struct ooze *ooze, const char *name)
{
	return request_by_name(ooze, REQUEST_TIMER_USE, name, NULL);
}

int ooze_timer_run(struct ooze *ooze, const char *name)
{
	return request_by_name(ooze, REQUEST_TIMER_RUN, name, NULL);
}

int ooze_timer_cancel_with(struct ooze *ooze, const char *pattern,
			   const struct ooze_option *options)
{
	return request_by_name(ooze, REQUEST_TIMER_CANCEL, pattern, options);
}

int ooze_takings_list(struct ooze *ooze, const char *pattern, const struct ooze_option *options)
{
	return request_by_name(ooze, REQUEST_TAKINGS_LIST, pattern, options);
}

int ooze_takings_total(struct ooze *ooze, const char *pattern, const struct ooze_option *options,
		       struct ooze_total *total)
{
	if (!ooze)
		return -EINVAL;
	line_begin(ooze, REQUEST_TAKINGS_TOTAL);
	line_check_answer(ooze, total);
	if (pattern)
		line_name(ooze, pattern);

	int result = line_send(ooze, options);
	if (result < 0 || !total)
		return result;
	return request_decoded(ooze, ooze_fields_total(&ooze->reply->fields, total));
}

int ooze_fields_taking(const struct ooze_fields *fields, struct ooze_taking *taking)
{
	double id = ooze_fields_number(fields, "id", -1);
	struct ooze_taking read = {
		.seconds = ooze_fields_number(fields, "seconds", NAN),
		.time = ooze_fields_text(fields, "time"),
		.timer = ooze_fields_text(fields, "timer"),
		.kind = ooze_fields_text(fields, "kind"),
		.source = ooze_fields_text(fields, "source"),
		.value = ooze_fields_text(fields, "value"),
		.once = ooze_fields_text(fields, "once"),
	};

	if (!taking)
		return -EINVAL;
	if (id < 0 || id > WHOLE_MAX || isnan(read.seconds) || !read.time || !read.timer ||
	    !read.kind || !read.source)
		return -EPROTO;
	read.id = (int64_t)id;
	*taking = read;
	return 0;
}

int ooze_fields_total(const struct ooze_fields *fields, struct ooze_total *total)
{
	double count = ooze_fields_number(fields, "count", -1);
	const char *value = ooze_fields_text(fields, "value");
	struct ooze_total read = {.seconds = ooze_fields_number(fields, "seconds", NAN)};

	if (!total)
		return -EINVAL;
	if (count < 0 || count > WHOLE_MAX || isnan(read.seconds) || !value ||
	    strlen(value) >= sizeof(read.value))
		return -EPROTO;
	read.count = (int64_t)count;
	snprintf(read.value, sizeof(read.value), "%s", value);
	*total = read;
	return 0;
}

int ooze_storage_acknowledge(struct ooze *ooze)
{
	return request_by_name(ooze, REQUEST_STORAGE_ACKNOWLEDGE, NULL, NULL);
}
