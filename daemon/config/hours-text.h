/* The keys of a [schedule], as people type them. Each call adds to what is there. */
#pragma once

#include "common/problem.h"
#include "daemon/scene/schedule/hours.h"

/* `Mon-Fri 09:00-17:30`, `Sa,Su 10-12, 14-18`, `daily 9am-5pm`, or days alone for all of each. */
int hours_parse(struct hours *hours, const char *text, struct problem *problem);

/* A list of dates, months and ranges: `2027-12-25, 2028-08, 24 Dec to 2 Jan`. It may be empty. */
int hours_parse_exceptions(struct hours *hours, const char *text, struct problem *problem);
