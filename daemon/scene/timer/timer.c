#include "daemon/scene/timer/timer.h"

#include <math.h>
#include <sys/param.h>

#define STOPWATCH_SWEEP_NS (60 * NS_PER_SECOND)
#define NS_PER_TENTH (NS_PER_SECOND / 10)

/* From here down, the digits show tenths. */
#define TENTHS_FROM_NS (3 * NS_PER_SECOND)

const char *timer_state_name(enum timer_state state)
{
	static const char *const names[] = {
		[TIMER_RUNNING] = "running",
		[TIMER_PAUSED] = "paused",
		[TIMER_ARMED] = "armed",
		[TIMER_EXPIRED] = "expired",
	};

	return names[state];
}

enum timer_state timer_state(const struct timer *timer)
{
	if (timer->paused || timer->holds > 0 || timer->options.free_play ||
	    (timer->options.metered && timer->runs == 0))
		return TIMER_PAUSED;
	if (timer->armed)
		return TIMER_ARMED;
	return timer->remaining_ns == 0 && !timer_is_stopwatch(timer) ? TIMER_EXPIRED
								      : TIMER_RUNNING;
}

bool timer_is_ticking(const struct timer *timer)
{
	return timer_state(timer) == TIMER_RUNNING && !timer->gauge && timer->options.rate > 0;
}

bool timer_is_run_by_draw_client(const struct timer *timer)
{
	for (unsigned i = 0; i < timer->runs; i++)
		if (timer->runners[i].by_draw_client)
			return true;
	return false;
}

bool timer_counts_over(const struct timer *timer)
{
	if (timer_is_stopwatch(timer))
		return timer_is_ticking(timer);
	return timer->options.overtime && timer_state(timer) == TIMER_EXPIRED && !timer->gauge &&
	       timer->options.rate > 0;
}

/* On its own clock. A double cannot hold every nanosecond, so the usual rate avoids it. */
static int64_t passed_ns(const struct timer *timer, int64_t now_ns)
{
	int64_t real_ns = MAX(now_ns - timer->since_ns, 0);

	return timer->options.rate == 1
		       ? real_ns
		       : (int64_t)fmin((double)real_ns * timer->options.rate, 0x1p62);
}

/* When so much will have passed on that clock. */
static int64_t time_after_ns(const struct timer *timer, int64_t wait_ns)
{
	if (wait_ns <= 0)
		return timer->since_ns;
	if (timer->options.rate != 1)
		wait_ns = (int64_t)fmin(ceil((double)wait_ns / timer->options.rate), 0x1p62);
	return wait_ns < NEVER - timer->since_ns ? timer->since_ns + wait_ns : NEVER;
}

int64_t timer_remaining_ns(const struct timer *timer, int64_t now_ns)
{
	if (!timer_is_ticking(timer) || timer_is_stopwatch(timer))
		return timer->remaining_ns;
	return MAX(timer->remaining_ns - passed_ns(timer, now_ns), 1);
}

int64_t timer_over_ns(const struct timer *timer, int64_t now_ns)
{
	return MIN(timer->over_ns + (timer_counts_over(timer) ? passed_ns(timer, now_ns) : 0),
		   LIMIT_DURATION_NS);
}

int64_t timer_time_of_ns(const struct timer *timer, int64_t remaining_ns)
{
	if (!timer_is_ticking(timer) || timer_is_stopwatch(timer))
		return NEVER;
	return time_after_ns(timer, timer->remaining_ns - remaining_ns);
}

/* Writes a number with at least `width` digits, and the character after it. */
static char *write_number(char *text, int number, int width, char after)
{
	int length = 1;

	for (int rest = number / 10; rest > 0 || length < width; rest /= 10)
		length++;
	for (int i = length; i-- > 0; number /= 10)
		text[i] = (char)('0' + number % 10);
	text[length] = after;
	return text + length + 1;
}

/* A gauge reads how far it has come, and a timer how much is left. */
static int64_t write_percent(char *text, const struct timer_view *view)
{
	int64_t duration_ns = view->duration_ns > 0 ? view->duration_ns : 1;
	int64_t percent = view->gauge ? llround(view->progress * 100)
				      : (view->remaining_ns * 100 + duration_ns - 1) / duration_ns;

	*write_number(text, (int)percent, 1, '%') = '\0';
	return (percent - 1) * duration_ns / 100;
}

/* With `minutes`, even the first minute has them. */
static void write_seconds(char *text, int count, enum timer_format format, bool minutes)
{
	bool days = format == TIMER_FORMAT_DAYS && count >= 86400;
	bool clock = format == TIMER_FORMAT_CLOCK;

	if (format == TIMER_FORMAT_SECONDS) {
		write_number(text, count, 1, '\0');
		return;
	}
	minutes |= clock || count >= 60;
	if (days) {
		text = write_number(text, count / 86400, 1, 'd');
		*text++ = ' ';
	}
	if (count >= 3600)
		text = write_number(text, (days ? count % 86400 : count) / 3600, 1, ':');
	if (minutes)
		text = write_number(text, count / 60 % 60, count >= 3600 || clock ? 2 : 1, ':');
	write_number(text, count % 60, minutes ? 2 : 1, '\0');
}

/*
 * Writes the digits, and returns the time remaining at which they next change. Those that count up
 * are rounded down, as a stopwatch's are.
 */
static int64_t write_text(struct timer_view *view, const struct timer_options *options)
{
	enum timer_format format = (enum timer_format)options->format;
	bool tenths = format == TIMER_FORMAT_AUTO && view->remaining_ns <= TENTHS_FROM_NS;
	int64_t unit_ns = tenths ? NS_PER_TENTH : NS_PER_SECOND;
	int count = (int)((view->remaining_ns + unit_ns - 1) / unit_ns);

	if (view->counts_up) {
		int64_t shown_ns = options->up ? view->elapsed_ns : view->over_ns;

		view->text[0] = '+';
		write_seconds(view->text + !options->up, (int)(shown_ns / NS_PER_SECOND), format,
			      !options->up);
		return view->remaining_ns - (NS_PER_SECOND - shown_ns % NS_PER_SECOND);
	}
	if (format == TIMER_FORMAT_PERCENT)
		return write_percent(view->text, view);
	if (count > 0 && tenths)
		write_number(write_number(view->text, count / 10, 1, '.'), count % 10, 1, '\0');
	else
		write_seconds(view->text, count, format, false);
	return (count - 1) * unit_ns;
}

/* What `progress` is measured against. */
static int64_t full_ns(const struct timer *timer)
{
	return timer->refilled_ns > 0 ? timer->refilled_ns : timer->duration_ns;
}

/* How much time the whole sweep stands for: a timer with show-last appears full. */
static int64_t sweep_ns(const struct timer *timer)
{
	int64_t last_ns = timer->options.show_last_ns;

	if (timer_is_stopwatch(timer))
		return STOPWATCH_SWEEP_NS;
	return last_ns > 0 && last_ns < full_ns(timer) && !timer->options.plain ? last_ns
										: full_ns(timer);
}

static double progress_of(const struct timer *timer, int64_t remaining_ns, int64_t whole_ns)
{
	if (timer->gauge)
		return timer->gauge_progress;
	if (remaining_ns == 0)
		return 1;
	return remaining_ns < whole_ns ? (double)(whole_ns - remaining_ns) / (double)whole_ns : 0;
}

/* Whether it may be shown, now or as its time passes. */
static bool is_showable(const struct timer *timer)
{
	return !timer->options.placement.hidden && !timer->armed &&
	       !(timer->holds > 0 && timer_is_idle(timer));
}

/* Whether it goes on showing at zero. */
static bool is_kept(const struct timer_options *options)
{
	return timer_options_given(options, TIMER_OPTION_KEEP)
		       ? options->keep
		       : options->expired_label[0] != '\0' || options->overtime;
}

static bool is_shown(const struct timer *timer, const struct timer_view *view)
{
	const struct timer_options *options = &timer->options;

	if (!is_showable(timer))
		return false;
	if (view->finish_age_ns >= 0)
		return true;
	if (view->remaining_ns > 0)
		return options->show_last_ns == 0 || view->remaining_ns <= options->show_last_ns;
	return is_kept(options) || timer_is_stopwatch(timer);
}

static int64_t finish_age_ns(const struct timer *timer, int64_t now_ns)
{
	if (timer->options.finish == FINISH_NONE || timer->options.plain ||
	    timer->finished_ns > now_ns || now_ns - timer->finished_ns >= TIMER_FINISH_NS)
		return -1;
	return now_ns - timer->finished_ns;
}

/* Of two times remaining, the one that is still ahead and comes first. */
static int64_t first_ahead(int64_t remaining_ns, int64_t first_ns, int64_t other_ns)
{
	return other_ns < remaining_ns && other_ns > first_ns ? other_ns : first_ns;
}

static int64_t next_change_ns(const struct timer *timer, const struct timer_view *view,
			      int64_t text_changes_ns)
{
	const struct timer_options *options = &timer->options;

	if (!is_showable(timer))
		return NEVER;

	int64_t at_ns = first_ahead(view->remaining_ns, 0, options->show_last_ns);
	if (view->shown)
		at_ns = first_ahead(view->remaining_ns, at_ns, options->warn_ns);
	if (view->shown && options->digits && !options->plain)
		at_ns = first_ahead(view->remaining_ns, at_ns, text_changes_ns);

	int64_t change_ns = timer_time_of_ns(timer, at_ns);
	if (view->shown && timer_counts_over(timer) && view->over_ns < LIMIT_DURATION_NS)
		change_ns = time_after_ns(timer, view->over_ns - text_changes_ns - timer->over_ns);
	if (view->finish_age_ns >= 0 && timer->finished_ns + TIMER_FINISH_NS < change_ns)
		return timer->finished_ns + TIMER_FINISH_NS;
	return change_ns;
}

struct timer_view timer_view(const struct timer *timer, int64_t now_ns)
{
	const struct timer_options *options = &timer->options;
	int64_t remaining_ns = timer_remaining_ns(timer, now_ns);
	struct timer_view view = {
		.state = timer_state(timer),
		.warning = remaining_ns > 0 && remaining_ns <= options->warn_ns,
		.gauge = timer->gauge,
		.progress = progress_of(timer, remaining_ns, sweep_ns(timer)),
		.whole_progress = progress_of(timer, remaining_ns, full_ns(timer)),
		.remaining_ns = remaining_ns,
		.duration_ns = full_ns(timer),
		.over_ns = timer_over_ns(timer, now_ns),
		.counts_up =
			!timer->gauge &&
			(options->up || (options->overtime && remaining_ns == 0 && timer->expired)),
		.charges = timer->charges,
		.label =
			remaining_ns == 0 && !timer_is_stopwatch(timer) && options->expired_label[0]
				? options->expired_label
				: options->label,
		.finish_age_ns = finish_age_ns(timer, now_ns),
	};

	view.elapsed_ns = view.duration_ns - remaining_ns + view.over_ns;
	if (timer_is_stopwatch(timer))
		view.progress = view.whole_progress =
			(double)(view.over_ns % STOPWATCH_SWEEP_NS) / STOPWATCH_SWEEP_NS;
	if (timer_is_ticking(timer))
		view.progress_per_second = options->rate * 1e9 / (double)sweep_ns(timer);
	view.shown = is_shown(timer, &view);
	view.next_change_ns = next_change_ns(timer, &view, write_text(&view, options));
	return view;
}
