#include "daemon/scene/timer/saved.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "daemon/memory.h"
#include "daemon/scene/timer/edit.h"
#include "daemon/scene/timer/holds.h"
#include "protocol/field.h"
#include "protocol/request.h"

/* The fields of `state`. */
enum {
	READY,
	PAUSED,
	ARMED,
	EXPIRED,
	WARNED,
	GAUGE,
	REFILLED,
	OVER,
	UNTIL,
	DAILY,
	HAS_DAY,
	STYLE,
	INHERITED
};

static const struct field state_fields[] = {
	[READY] = {.name = "ready", .type = VALUE_INTEGER, .max = 1e6},
	[PAUSED] = {.name = "paused", .type = VALUE_BOOLEAN},
	[ARMED] = {.name = "armed", .type = VALUE_BOOLEAN},
	[EXPIRED] = {.name = "expired", .type = VALUE_BOOLEAN},
	[WARNED] = {.name = "warned", .type = VALUE_BOOLEAN},
	[GAUGE] = {.name = "gauge", .type = VALUE_NUMBER, .max = 1},
	[REFILLED] = {.name = "refilled", .type = VALUE_DURATION},
	[OVER] = {.name = "over", .type = VALUE_DURATION},
	[UNTIL] = {.name = "until", .type = VALUE_NUMBER, .max = 9e9},
	[DAILY] = {.name = "daily", .type = VALUE_INTEGER, .max = 86399},
	[HAS_DAY] = {.name = "has-day", .type = VALUE_BOOLEAN},
	[STYLE] = {.name = "style", .type = VALUE_NAME},
	[INHERITED] = {.name = "inherited", .type = VALUE_TEXT, .max = LIMIT_LINE_BYTES},
};

static const struct option_table state_table = {state_fields, ARRAY_LENGTH(state_fields)};

static void format_state(const struct timer *timer, int64_t at_ns, struct buffer *fields)
{
	const char *separator = " inherited=";

	field_integer(fields, "ready", timer->charges);
	field_boolean(fields, "paused", timer->paused);
	field_boolean(fields, "armed", timer->armed);
	field_boolean(fields, "expired", timer->expired);
	field_boolean(fields, "warned", timer->warned);
	if (timer->gauge)
		field_number(fields, "gauge", timer->gauge_progress);
	if (timer->refilled_ns > 0) {
		field_key(fields, "refilled");
		value_format(&state_fields[REFILLED],
			     &(struct value){.duration_ns = timer->refilled_ns}, fields);
	}
	if (timer_over_ns(timer, at_ns) > 0)
		field_duration(fields, "over", timer_over_ns(timer, at_ns));
	if (timer->until.is_daily) {
		field_integer(fields, "until", timer->until.date_ns / NS_PER_SECOND);
		field_integer(fields, "daily", timer->until.time_of_day);
		field_boolean(fields, "has-day", timer->until.has_day);
	}
	field_optional_text(fields, "style", timer->options.style);
	for (size_t i = 0; i < TIMER_OPTION_COUNT; i++) {
		if (!option_set_has(timer->options.inherited, i))
			continue;
		buffer_append_text(fields, separator);
		buffer_append_text(fields, timer_option_table.fields[i].name);
		separator = ",";
	}
}

/* Each field has a space before it, and both texts have a field. */
struct saved_timer timer_save(const struct timer *timer, int64_t at_ns, struct buffer *texts)
{
	buffer_truncate(texts, 0);
	format_state(timer, at_ns, texts);
	buffer_append(texts, "", 1);

	size_t options_at = texts->length;
	timer_options_format(&timer->options, texts);

	const char *text = memory_check(texts->failed ? NULL : texts->data);
	return (struct saved_timer){timer->object.name, timer_remaining_ns(timer, at_ns),
				    timer->duration_ns, text + 1, text + options_at + 1};
}

static int load_options(struct timer *timer, const char *fields, struct problem *problem)
{
	struct options options;
	char *text = memory_copy_text(fields);
	int error = timer_options_parse(text, &timer_option_table, &options, problem);

	options_set(&options, &timer_option_table, "persist", NULL, NULL);
	timer_options_init(&timer->options);
	timer_options_apply(&timer->options, &options);
	free(text);
	return error;
}

static int load_state(struct timer *timer, const char *fields, struct problem *problem)
{
	struct options state;
	char *text = memory_copy_text(fields);
	int error = timer_options_parse(text, &state_table, &state, problem);
	const struct value *ready = options_get(&state, READY);
	const struct value *gauge = options_get(&state, GAUGE);
	const struct value *refilled = options_get(&state, REFILLED);
	const struct value *over = options_get(&state, OVER);
	const struct value *until = options_get(&state, UNTIL);
	const struct value *daily = options_get(&state, DAILY);
	const struct value *style = options_get(&state, STYLE);
	const struct value *inherited = options_get(&state, INHERITED);

	timer->charges = MIN(ready ? ready->integer : 0, timer->options.charges);
	timer->paused = options_flag(&state, PAUSED);
	timer->armed = options_flag(&state, ARMED);
	timer->expired = options_flag(&state, EXPIRED);
	timer->warned = options_flag(&state, WARNED);
	timer->gauge = gauge != NULL;
	timer->gauge_progress = gauge ? gauge->number : 0;
	timer->refilled_ns = refilled && !gauge ? refilled->duration_ns : 0;
	timer->over_ns = over ? over->duration_ns : 0;
	timer->until = (struct until){until ? (int64_t)until->number * NS_PER_SECOND : 0,
				      daily ? daily->integer : 0, daily != NULL,
				      options_flag(&state, HAS_DAY)};
	if (style)
		snprintf(timer->options.style, sizeof(timer->options.style), "%s", style->text);
	for (const char *key = inherited ? inherited->text : ""; *key; key += *key == ',') {
		int option = options_find(&timer_option_table, key, strcspn(key, ","));

		if (option >= 0 && timer_option_is_look((size_t)option))
			option_set_add(&timer->options.inherited, (size_t)option);
		key += strcspn(key, ",");
	}
	free(text);
	return error;
}

static void load_times(struct timer *timer, const struct saved_timer *saved)
{
	timer->remaining_ns = MIN(MAX(saved->remaining_ns, 0), LIMIT_DURATION_NS);
	timer->duration_ns = MIN(MAX(saved->duration_ns, 0), LIMIT_DURATION_NS);
	timer_fit_remaining(timer);
	if (timer->duration_ns == 0 && (timer->options.repeat || timer->gauge))
		timer->duration_ns = NS_PER_SECOND;
}

int timers_load(struct scene *scene, const struct saved_timer *saved, struct problem *problem)
{
	struct timers *timers = timers_of(scene);
	struct value name;

	if (value_parse(&request_table[REQUEST_TIMER_START].arguments[0], saved->name, &name,
			problem))
		return -EINVAL;

	struct timer *timer = object_table_find(&timers->table, saved->name);
	if (!timer)
		timer = timers_insert(timers, saved->name);

	enum timer_state before = timer_open(timers, timer, scene->now_ns);
	timer_refer(timers, timer, -1);
	int error = load_options(timer, saved->options, problem);
	if (load_state(timer, saved->state, problem))
		error = -EINVAL;
	load_times(timer, saved);
	timer_refer(timers, timer, 1);
	timer->object.owner = 0;
	timer_drop_draw_clients(timer);
	object_table_adopt(&timers->table, timer);
	timer_emit(timers, timer, EVENT_TIMER_STARTED);

	/* A hold, which is not stored, may have put off a warning or an expiry. */
	timer_close(timers, timer, before);
	return error;
}

void timers_mark_saved(struct scene *scene)
{
	timers_of(scene)->unsaved = UNSAVED_NOTHING;
	FOR_EACH_OBJECT(const struct timer, timer, timers_table(scene))
		if ((timer->options.persist &&
		     (timer_is_ticking(timer) || timer_counts_over(timer))) ||
		    timer->usage.is_counting)
			timers_of(scene)->unsaved = UNSAVED_TIME;
}
