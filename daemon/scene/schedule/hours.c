#include "daemon/scene/schedule/hours.h"

enum {
	WEEKDAY_OF_1970 = 3,
	DAYS_BACK = 9, /* a period is shorter, unless the hours are endless */
	DAYS_AHEAD = 3660,
};

bool hours_add_span(struct hours *hours, struct hours_span span)
{
	size_t at = hours->span_count;

	if (at == HOURS_SPANS_MAX)
		return false;
	for (; at > 0 && hours->spans[at - 1].from > span.from; at--)
		hours->spans[at] = hours->spans[at - 1];
	hours->spans[at] = span;
	hours->span_count++;
	return true;
}

bool hours_are_endless(const struct hours *hours)
{
	for (size_t i = 0; i < hours->span_count; i++) {
		unsigned days = hours->spans[i].days;
		int from = hours->spans[i].from;

		for (const struct hours_span *other = hours->spans;
		     other < hours->spans + hours->span_count; other++) {
			if (other->from < from && from < other->to)
				days &= ~other->days;
			if (from + SECONDS_PER_DAY < other->to)
				days &= ~(other->days << 1 | other->days >> 6);
		}
		if (days)
			return false;
	}
	return true;
}

static bool is_excepted(const struct hours *hours, int date)
{
	for (size_t i = 0; i < hours->exception_count; i++) {
		struct hours_exception range = hours->exceptions[i];
		int day = range.first < 10000 ? date % 10000 : date;

		if (range.first <= range.last ? day >= range.first && day <= range.last
					      : day >= range.first || day <= range.last)
			return true;
	}
	return false;
}

struct period hours_period(const struct hours *hours, int64_t instant)
{
	int64_t today = calendar_day(calendar_local(instant));
	struct period period = {INT64_MIN, INT64_MIN, 0};

	for (int64_t day = today - DAYS_BACK; day < today + DAYS_AHEAD; day++) {
		unsigned weekday = 1U << ((day + WEEKDAY_OF_1970) % 7 + 7) % 7;
		int date = calendar_date(day);
		size_t count = is_excepted(hours, date) ? 0 : hours->span_count;
		int64_t id = date * INT64_C(100);

		for (const struct hours_span *span = hours->spans; span < hours->spans + count;
		     span++) {
			if (!(span->days & weekday))
				continue;

			int64_t begin = calendar_instant(day * SECONDS_PER_DAY + span->from);
			int64_t end = calendar_instant(day * SECONDS_PER_DAY + span->to);
			if (begin >= end)
				continue;
			if (begin >= period.end && period.end > instant)
				return period;
			if (begin >= period.end)
				period = (struct period){begin, end, id++};
			else if (end > period.end)
				period.end = end;
		}
	}
	return period.end > instant ? period : NO_PERIOD;
}
