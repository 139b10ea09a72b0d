/* The typed calls for timers and their icons. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "client/lib/internal.h"

static int send_with_duration(struct ooze *ooze, enum request_id id, const char *name,
			      double seconds, const struct ooze_option *options)
{
	if (!ooze)
		return -EINVAL;
	line_begin(ooze, id);
	line_name(ooze, name);
	line_seconds(ooze, seconds);
	return line_send(ooze, options);
}

int ooze_timer_start(struct ooze *ooze, const char *name, double seconds,
		     const struct ooze_option *options)
{
	return send_with_duration(ooze, REQUEST_TIMER_START, name, seconds, options);
}

int ooze_timer_add(struct ooze *ooze, const char *pattern, double seconds,
		   const struct ooze_option *options)
{
	return send_with_duration(ooze, REQUEST_TIMER_ADD, pattern, seconds, options);
}

int ooze_timer_set(struct ooze *ooze, const char *pattern, const struct ooze_option *options)
{
	return request_by_name(ooze, REQUEST_TIMER_SET, pattern, options);
}

int ooze_timer_pause(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_TIMER_PAUSE, pattern, NULL);
}

int ooze_timer_resume(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_TIMER_RESUME, pattern, NULL);
}

int ooze_timer_cancel(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_TIMER_CANCEL, pattern, NULL);
}

int ooze_timer_hold(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_TIMER_HOLD, pattern, NULL);
}

int ooze_timer_release(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_TIMER_RELEASE, pattern, NULL);
}

int ooze_timer_wait(struct ooze *ooze, const char *name, const struct ooze_option *options)
{
	return request_by_name(ooze, REQUEST_TIMER_WAIT, name, options);
}

int ooze_timer_get(struct ooze *ooze, const char *name, struct ooze_timer *timer)
{
	int result = request_answer(ooze, REQUEST_TIMER_GET, name, timer);

	if (result < 0 || !timer)
		return result;
	return request_decoded(ooze, ooze_fields_timer(&ooze->reply->fields, timer));
}

int ooze_timer_list(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_TIMER_LIST, pattern, NULL);
}

static enum ooze_timer_state state_named(const char *name)
{
	static const char *const names[] = {
		[OOZE_TIMER_RUNNING] = "running",
		[OOZE_TIMER_PAUSED] = "paused",
		[OOZE_TIMER_ARMED] = "armed",
		[OOZE_TIMER_EXPIRED] = "expired",
	};

	for (size_t i = OOZE_TIMER_RUNNING; i < ARRAY_LENGTH(names); i++)
		if (strcmp(names[i], name) == 0)
			return (enum ooze_timer_state)i;
	return OOZE_TIMER_UNKNOWN;
}

int ooze_fields_timer(const struct ooze_fields *fields, struct ooze_timer *timer)
{
	const char *state = ooze_fields_text(fields, "state");
	const char *text = ooze_fields_text(fields, "text");
	double charges = ooze_fields_number(fields, "charges", -1);
	struct ooze_timer read = {
		.remaining = ooze_fields_number(fields, "remaining", NAN),
		.duration = ooze_fields_number(fields, "duration", NAN),
		.progress = ooze_fields_number(fields, "progress", NAN),
	};

	if (!timer)
		return -EINVAL;
	if (!state || !text || charges < 0 || charges > INT32_MAX ||
	    isnan(read.remaining + read.duration + read.progress))
		return -EPROTO;
	read.state = state_named(state);
	read.charges = (int)charges;
	snprintf(read.text, sizeof(read.text), "%s", text);
	*timer = read;
	return 0;
}

int ooze_image_set(struct ooze *ooze, const char *name, int width, int height, const uint8_t *rgba,
		   const struct ooze_option *options)
{
	if (!ooze)
		return -EINVAL;

	line_begin(ooze, REQUEST_IMAGE_SET);
	line_name(ooze, name);
	buffer_printf(&ooze->line, " %dx%d", width, height);
	line_options(ooze, options);
	if (!rgba)
		line_fault(ooze, -EINVAL, "the image has no pixels");
	return line_send_with_bytes(ooze, rgba, (size_t)width * (size_t)height * 4);
}

int ooze_image_remove(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_IMAGE_REMOVE, pattern, NULL);
}

int ooze_image_list(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_IMAGE_LIST, pattern, NULL);
}
