#include "daemon/scene/widget/text.h"

#include <locale.h>
#include <time.h>

#include "common/text.h"
#include "daemon/memory.h"
#include "daemon/scene/timer/timers.h"
#include "protocol/field.h"

#define TIME_MARK "{time}"

/* Room for what a clock's pattern becomes. */
#define CLOCK_BYTES (2 * LIMIT_TEXT_BYTES)

static const struct option_slot slots[] = {TEXT_OPTION_SLOTS(struct text_widget){0}};

static void finish(void *object)
{
	struct text_widget *text = object;

	buffer_finish(&text->filled);
}

/* The daemon's own locale stays C. This one only names days and months. */
static locale_t time_locale(void)
{
	static locale_t locale;

	if (!locale)
		locale = newlocale(LC_TIME_MASK, "", NULL);
	if (!locale)
		locale = memory_check(newlocale(LC_TIME_MASK, "C", NULL));
	return locale;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

/* False if the result is too long, or is not UTF-8. */
static bool write_time(char out[CLOCK_BYTES], const char *pattern, time_t seconds)
{
	struct tm local = {0};

	tzset();
	localtime_r(&seconds, &local);
	out[0] = '?'; /* tells an empty result from one that did not fit */

	size_t length = strftime_l(out, CLOCK_BYTES, pattern, &local, time_locale());
	return (length > 0 || out[0] == '\0') && text_is_utf8(out, length);
}

#pragma GCC diagnostic pop

static int apply(struct widget *widget, const struct options *options, struct problem *problem)
{
	struct text_widget *text = (struct text_widget *)widget;
	char trial[CLOCK_BYTES];

	if (text->clock && !write_time(trial, text->words, 0))
		return problem_set(problem, -E2BIG,
				   "the clock's pattern gives more than %d bytes, or no UTF-8",
				   CLOCK_BYTES);
	return 0;
}

/* Returns when the words next change. A clock that has no seconds wakes once a minute. */
static int64_t write_clock(const struct scene *scene, char out[CLOCK_BYTES], const char *pattern)
{
	int64_t date_ns = scene->now_ns + scene->date_offset_ns;
	time_t seconds = (time_t)(date_ns / NS_PER_SECOND);
	char other[CLOCK_BYTES];

	if (!write_time(out, pattern, seconds) || !write_time(other, pattern, seconds ^ 1))
		out[0] = other[0] = '\0';

	int64_t step_ns = (strcmp(out, other) == 0 ? 60 : 1) * NS_PER_SECOND;
	return scene->now_ns + step_ns - date_ns % step_ns;
}

/* A timer's own view does not change with digits that it does not show. */
static int64_t digits_change_ns(const struct timer *timer, int64_t now_ns)
{
	struct timer shown = *timer;

	shown.options.placement.hidden = false;
	shown.options.digits = true;
	shown.options.plain = false;
	if (timer_remaining_ns(timer, now_ns) > shown.options.show_last_ns)
		shown.options.show_last_ns = 0;
	return timer_view(&shown, now_ns).next_change_ns;
}

static void fill_in(const struct scene *scene, struct text_widget *text, struct widget_view *view)
{
	const char *name = text->placement.timer;
	const struct timer *timer = object_table_find(timers_table(scene), name);
	const char *words = text->words;
	char clock[CLOCK_BYTES];

	if (text->clock) {
		view->next_change_ns = write_clock(scene, clock, words);
		words = clock;
	}
	if (timer && strstr(words, TIME_MARK))
		lower_time(&view->next_change_ns, digits_change_ns(timer, scene->now_ns));

	struct timer_view digits =
		timer ? timer_view(timer, scene->now_ns) : (struct timer_view){0};
	buffer_truncate(&text->filled, 0);
	for (const char *mark; *name && (mark = strstr(words, TIME_MARK));) {
		buffer_append(&text->filled, words, (size_t)(mark - words));
		buffer_append_text(&text->filled, digits.text);
		words = mark + strlen(TIME_MARK);
	}
	buffer_append_text(&text->filled, words);
	memory_check(text->filled.failed ? NULL : text->filled.data);
}

/* Words that are fading out stay as they were: the timer has often just been set back. */
static void view_text(const struct scene *scene, const struct widget *widget,
		      struct widget_view *view)
{
	struct text_widget *text = (struct text_widget *)widget;

	view->words = text->words;
	if (!text->clock && *text->placement.timer == '\0')
		return;
	if (view->shown || widget->fade.level == 0 || !text->filled.data)
		fill_in(scene, text, view);
	view->words = text->filled.data;
}

static void copied(struct widget *copy)
{
	struct text_widget *text = (struct text_widget *)copy;
	const char *filled = text->filled.data;

	text->filled = (struct buffer){0};
	if (filled)
		buffer_append_text(&text->filled, filled);
}

static void describe(const struct widget *widget, const struct widget_view *view,
		     struct buffer *fields)
{
	field_text(fields, "text", view->words);
}

const struct widget_type text_type = {
	.object = {"text", sizeof(struct text_widget), LIMIT_WIDGETS, finish,
		   sizeof(struct text_widget) - offsetof(struct text_widget, filled)},
	.options = &text_option_table,
	.slots = slots,
	.placement_offset = offsetof(struct text_widget, placement),
	.apply = apply,
	.view = view_text,
	.describe = describe,
	.copied = copied,
};
