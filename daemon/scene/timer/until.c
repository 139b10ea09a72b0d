#include "daemon/scene/timer/until.h"

#include "common/calendar.h"
#include "common/clock.h"

#define HOUR_NS (SECONDS_PER_HOUR * NS_PER_SECOND)

static int64_t day_of(int64_t date_ns)
{
	return calendar_day(calendar_local(date_ns / NS_PER_SECOND));
}

void until_aim(struct until *until, int64_t date_ns)
{
	int64_t local = day_of(date_ns) * SECONDS_PER_DAY + until->time_of_day;

	while (calendar_instant(local) * NS_PER_SECOND <= date_ns)
		local += SECONDS_PER_DAY;
	until->date_ns = calendar_instant(local) * NS_PER_SECOND;
	until->has_day = false;
}

void until_follow(struct until *until, int64_t date_ns, bool has_ended_before)
{
	int64_t late_ns = date_ns - until->date_ns;
	struct until next = *until;

	if (until->has_day ||
	    (late_ns >= 0 && (late_ns < HOUR_NS || day_of(date_ns) == day_of(until->date_ns))))
		return;
	until_aim(&next, date_ns);

	/* A small step back must not make a daily timer end twice. */
	if (!has_ended_before || next.date_ns - date_ns >= HOUR_NS || late_ns >= 0)
		*until = next;
}
