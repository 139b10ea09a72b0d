#include "daemon/scene/widget/gauge.h"

#include <math.h>
#include <stdio.h>

#include "daemon/scene/timer/options.h"
#include "protocol/field.h"

static const struct option_slot slots[] = {GAUGE_OPTION_SLOTS(struct gauge_widget){0}};

static void init(struct widget *widget)
{
	struct gauge_widget *gauge = (struct gauge_widget *)widget;

	timer_options_init(&gauge->options);
	gauge->options.shape = SHAPE_BAR;
	gauge->options.fill = FILL_GROW;
	gauge->max = 100;
}

static int apply(struct widget *widget, const struct options *options, struct problem *problem)
{
	struct gauge_widget *gauge = (struct gauge_widget *)widget;

	timer_options_apply_face(&gauge->options, options);
	return 0;
}

/* Per cent, unless the format asks for the value itself. It reads 0% or 100% only when it is. */
static void write_digits(const struct gauge_widget *gauge, double value, char *text, size_t size)
{
	int format = gauge->options.format;
	double percent = round(value * 100 / gauge->max);

	if (percent == 0 && value > 0)
		percent = 1;
	if (percent == 100 && value < gauge->max)
		percent = 99;
	if (format == TIMER_FORMAT_AUTO || format == TIMER_FORMAT_PERCENT)
		snprintf(text, size, "%d%%", (int)fmin(percent, 99999));
	else
		snprintf(text, size, "%lld", llround(fmin(value, 999999999999999)));
}

struct timer_view gauge_view(const struct gauge_widget *gauge, double value)
{
	struct timer_view view = {
		.state = TIMER_RUNNING,
		.shown = true,
		.gauge = true,
		.progress = fmin(value / gauge->max, 1),
		.remaining_ns = NS_PER_SECOND,
		.duration_ns = NS_PER_SECOND,
		.charges = 1,
		.label = gauge->options.label,
		.finish_age_ns = -1,
		.next_change_ns = NEVER,
	};

	write_digits(gauge, value, view.text, sizeof(view.text));
	return view;
}

static void describe(const struct scene *scene, const struct widget *widget, struct buffer *fields)
{
	const struct gauge_widget *gauge = (const struct gauge_widget *)widget;
	struct timer_view view = gauge_view(gauge, gauge->value);

	field_number(fields, "value", gauge->value);
	field_number(fields, "max", gauge->max);
	field_text(fields, "text", view.text);
	field_optional_text(fields, "label", view.label);
}

const struct widget_type gauge_type = {
	.object = {"gauge", sizeof(struct gauge_widget), .limit = LIMIT_WIDGETS},
	.options = &gauge_option_table,
	.slots = slots,
	.placement_offset = offsetof(struct gauge_widget, options.placement),
	.image_offset = offsetof(struct gauge_widget, options.icon),
	.init = init,
	.apply = apply,
	.describe = describe,
};
