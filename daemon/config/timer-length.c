#include "daemon/config/timer-length.h"

#include <string.h>
#include <sys/param.h>

#include "common/calendar.h"
#include "daemon/store/date.h"

static int parse_until(const char *text, int64_t now_ns, struct until *until,
		       struct problem *problem)
{
	struct time_of_day time;
	const char *end = calendar_scan_time(text + 1, &time);

	*until = (struct until){.time_of_day = time.seconds, .is_daily = true};
	if (end && *end == '\0' && !time.bare && time.seconds < SECONDS_PER_DAY) {
		until_aim(until, now_ns);
		return 0;
	}
	if (strlen(text) < sizeof("@20271224") - 1 || (end && *end == '\0'))
		return problem_set(problem, -EINVAL,
				   "'%.64s' is not a time of day, such as @17:30 or @5:30pm", text);
	if (date_parse_moment(text + 1, (time_t)(now_ns / NS_PER_SECOND), &until->date_ns, problem))
		return -EINVAL;
	if (until->date_ns - now_ns > LIMIT_DURATION_NS)
		return problem_set(problem, -E2BIG, "'%.64s' is more than 400 days away", text);

	int64_t local = calendar_local(until->date_ns / NS_PER_SECOND);
	until->time_of_day = (int)(local - calendar_day(local) * SECONDS_PER_DAY);
	until->has_day = true;
	return 0;
}

int timers_start_for(struct scene *scene, const char *name, const struct value *length,
		     const struct options *options, uint64_t owner, struct problem *problem)
{
	int64_t now_ns = scene_date_ns(scene);
	struct until until = {0};
	int error = *length->text == '@' ? parse_until(length->text, now_ns, &until, problem) : 0;
	int64_t duration_ns = until.is_daily ? MAX(until.date_ns - now_ns, 0) : length->duration_ns;

	return error ? error
		     : timers_start(scene, name, duration_ns, until, options, owner, problem);
}
