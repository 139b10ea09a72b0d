#include "daemon/scene/widget/text.h"

#include <iconv.h>
#include <locale.h>
#include <time.h>
#include <wchar.h>

#include "daemon/memory.h"
#include "daemon/scene/timer/timers.h"
#include "protocol/field.h"

/* Room for what a clock's pattern becomes. */
#define CLOCK_BYTES (2 * LIMIT_TEXT_BYTES)

static const struct option_slot slots[] = {TEXT_OPTION_SLOTS(struct text_widget){0}};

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

/* Between UTF-8 and wide characters, whatever the locale. False if `out` is too small. */
static bool convert(bool to_wide, const void *in, size_t in_bytes, void *out, size_t out_bytes)
{
	static iconv_t converters[2];

	if (!converters[to_wide])
		converters[to_wide] =
			to_wide ? iconv_open("WCHAR_T", "UTF-8") : iconv_open("UTF-8", "WCHAR_T");
	return iconv(converters[to_wide], &(char *){(char *)in}, &in_bytes, &(char *){out},
		     &out_bytes) == 0;
}

/* False if the result is too long. A locale's own encoding may not be UTF-8, hence wcsftime. */
static bool write_time(char out[CLOCK_BYTES], const char *pattern, time_t seconds)
{
	wchar_t wide_pattern[LIMIT_TEXT_BYTES + 1];
	wchar_t wide[CLOCK_BYTES];
	struct tm local = {0};

	tzset();
	localtime_r(&seconds, &local);
	if (!convert(true, pattern, strlen(pattern) + 1, wide_pattern, sizeof(wide_pattern)))
		return false;
	wide[0] = '?'; /* tells an empty result from one that did not fit */

	size_t length = wcsftime_l(wide, CLOCK_BYTES, wide_pattern, &local, time_locale());
	return (length > 0 || wide[0] == '\0') &&
	       convert(false, wide, (length + 1) * sizeof(*wide), out, CLOCK_BYTES);
}

/* One request can make thousands of texts into clocks, so their words are tried only when given. */
static int apply(struct widget *widget, const struct options *options, struct problem *problem)
{
	static char tried[LIMIT_TEXT_BYTES + 1];
	static bool failed;
	struct text_widget *text = (struct text_widget *)widget;
	char trial[CLOCK_BYTES];

	if (options_get(options, TEXT_OPTION_TEXT)) {
		if (strchr(text->words, '%') && strcmp(text->words, tried) != 0) {
			failed = !write_time(trial, text->words, 0);
			memcpy(tried, text->words, sizeof(tried));
		}
		text->bad_pattern = failed && strchr(text->words, '%');
	}
	if (text->clock && text->bad_pattern)
		return problem_set(problem, -E2BIG, "the clock's pattern gives more than %d bytes",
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

int64_t text_fill_in(const struct scene *scene, const struct text_widget *text, struct buffer *out)
{
	const char *name = text->placement.timer;
	const struct timer *timer = object_table_find(timers_table(scene), name);
	const char *words = text->words;
	char clock[CLOCK_BYTES];
	int64_t change_ns = NEVER;

	if (text->clock) {
		change_ns = write_clock(scene, clock, words);
		words = clock;
	}
	if (timer && strstr(words, TEXT_TIME_MARK))
		lower_time(&change_ns, digits_change_ns(timer, scene->now_ns));

	struct timer_view digits =
		timer ? timer_view(timer, scene->now_ns) : (struct timer_view){0};
	buffer_truncate(out, 0);
	for (const char *mark; *name && (mark = strstr(words, TEXT_TIME_MARK));) {
		buffer_append(out, words, (size_t)(mark - words));
		buffer_append_text(out, digits.text);
		words = mark + strlen(TEXT_TIME_MARK);
	}
	buffer_append_text(out, words);
	memory_check(out->failed ? NULL : out->data);
	return change_ns;
}

static void describe(const struct scene *scene, const struct widget *widget, struct buffer *fields)
{
	struct buffer words = {0};

	text_fill_in(scene, (const struct text_widget *)widget, &words);
	field_text(fields, "text", words.data);
	buffer_finish(&words);
}

const struct widget_type text_type = {
	.object = {"text", sizeof(struct text_widget), .limit = LIMIT_WIDGETS},
	.options = &text_option_table,
	.slots = slots,
	.placement_offset = offsetof(struct text_widget, placement),
	.apply = apply,
	.describe = describe,
};
