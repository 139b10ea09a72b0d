#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common/array.h"
#include "common/buffer.h"
#include "daemon/config/hours-text.h"
#include "tests/unit/unit.h"

/* Each span as DAYS FROM-TO, with Monday as 1 and times as HMM. */
static const char *const forms[][2] = {
	{"Mon-Fri 09:00-17:30", "12345 900-1730"},
	{"Mo-Fr 9-17", "12345 900-1700"},
	{"mon\u2013fri 9:00 \u2013 17:30", "12345 900-1730"},
	{"9am-5pm", "1234567 900-1700"},
	{"Monday to Friday: 9\u202fAM\u20135:30\u202fp.m.", "12345 900-1730"},
	{"Sat,Sun 10:00-02:00", "67 1000-2600"},
	{"Sat & Sun 22-2", "67 2200-2600"},
	{"Fri-Mon 9.30 - 17.00", "1567 930-1700"},
	{"Tues., Weds and Thurs 9h-17h30", "234 900-1730"},
	{"weekdays 0900-1730", "12345 900-1730"},
	{"weekends noon-midnight", "67 1200-2400"},
	{"Mo-Fr 9-12, 14-18; Sa 10-14", "12345 900-1200, 6 1000-1400, 12345 1400-1800"},
	{"9-17 Mon-Fri", "12345 900-1700"},
	{"daily 9-5pm", "1234567 900-1700"},
	{"every day from 1-5pm", "1234567 1300-1700"},
	{"daily 12am-12pm", "1234567 0-1200"},
	{"daily 04:00-04:00", "1234567 400-2800"},
	{"daily 00:00-24:00", "1234567 0-2400"},
	{"daily", "1234567 0-2400"},
	{"24/7", "1234567 0-2400"},
	{"Sundays", "7 0-2400"},
};

static int clock_digits(int seconds)
{
	return seconds / 3600 * 100 + seconds / 60 % 60;
}

START_TEST(hours_are_read_as_people_type_them)
{
	struct hours hours = {0};
	struct buffer text = {0};
	struct problem problem;

	ck_assert_msg(hours_parse(&hours, forms[_i][0], &problem) == 0, "%s", problem.message);
	for (size_t i = 0; i < hours.span_count; i++) {
		buffer_append_text(&text, i ? ", " : "");
		for (int day = 0; day < 7; day++)
			if (hours.spans[i].days >> day & 1)
				buffer_printf(&text, "%d", day + 1);
		buffer_printf(&text, " %d-%d", clock_digits(hours.spans[i].from),
			      clock_digits(hours.spans[i].to));
	}
	ck_assert_str_eq(text.data, forms[_i][1]);
	buffer_finish(&text);
}
END_TEST

static const char *const refusals[][2] = {
	{"Mon-Fri 9-5", "ambiguous"},
	{"9:00-5:30", "ambiguous"},
	{"11:00-10:00", "ambiguous"},
	{"2-6", "ambiguous"},
	{"9am-5", "ambiguous"},
	{"1pm-5", "ambiguous"},
	{"8-10pm", "ambiguous"},
	{"9-midnight", "ambiguous"},
	{"T 9-17", "expected a day or a time at 'T 9-17'"},
	{"Mo-Do 9-17", "at 'Mo-Do 9-17'"},
	{"Mon-weekend 9-17", "at 'Mon-weekend"},
	{"Mon 9", "expected a dash and the time that it ends at the end"},
	{"Mon 9-25", "expected a time at '25'"},
	{"Mon 9:60-17", "at '9:60-17'"},
	{"Mon 24:00-02:00", "at '24:00"},
	{"Mon 13pm-5pm", "at '13pm"},
	{"Mon 9-17 Tue", "at the end"},
	{"9-12 Mon, 14-18 Tue", "put the days before their times"},
	{"Sun closed", "at 'closed'"},
	{"", "at the end"},
	{"daily 00:00-13:00, 12:00-01:00", "overlap all round the week"},
};

START_TEST(hours_that_are_ambiguous_or_unreadable_are_refused)
{
	struct hours hours = {0};
	struct problem problem;

	ck_assert_int_eq(hours_parse(&hours, refusals[_i][0], &problem), -EINVAL);
	ck_assert_msg(strstr(problem.message, refusals[_i][1]), "%s", problem.message);
}
END_TEST

static const char *const exceptions[][2] = {
	{"2027-12-25", "20271225-20271225 "},
	{"25.12.2027, 26/12/2027; Dec 31, 2027",
	 "20271225-20271225 20271226-20271226 20271231-20271231 "},
	{"2027-12-24 \u2013 2028-01-02", "20271224-20280102 "},
	{"2028-02", "20280201-20280229 "},
	{"24 Dec to Jan 2, 29 February", "1224-102 229-229 "},
	{"", ""},
	{"03/04/2027", "ambiguous"},
	{"12-25", "needs a year"},
	{"today", "is not a day"},
	{"2027-12-25 10:00", "is not a day"},
	{"2027-02-30", "not a day of the calendar"},
	{"2028-01-02..2027-12-24", "ends before it begins"},
	{"24 Dec..2028-01-02", "both ends"},
};

START_TEST(exceptions_are_dates_months_and_ranges)
{
	struct hours hours = {0};
	struct buffer text = {0};
	struct problem problem;

	buffer_append_text(&text, "");
	if (hours_parse_exceptions(&hours, exceptions[_i][0], &problem))
		ck_assert_msg(*exceptions[_i][1] && strstr(problem.message, exceptions[_i][1]),
			      "%s", problem.message);
	else {
		for (size_t i = 0; i < hours.exception_count; i++)
			buffer_printf(&text, "%d-%d ", hours.exceptions[i].first,
				      hours.exceptions[i].last);
		ck_assert_str_eq(text.data, exceptions[_i][1]);
	}
	buffer_finish(&text);
}
END_TEST

/* Hours, exceptions, a moment, and its period's beginning and end: in UTC, for Berlin's clocks. */
static const char *const periods[][5] = {
	{"Sat 22-2", "", "2027-01-03 00:30", "2027-01-02 21:00", "2027-01-03 01:00"},
	{"Sat 22-2", "2027-01-03", "2027-01-03 00:30", "2027-01-02 21:00", "2027-01-03 01:00"},
	{"Sat 22-2", "2027-01-02", "2027-01-03 00:30", "2027-01-09 21:00", "2027-01-10 01:00"},
	{"daily", "", "2027-01-04 23:00", "2027-01-04 23:00", "2027-01-05 23:00"},
	{"daily", "24 Dec..2 Jan", "2027-12-30 12:00", "2028-01-02 23:00", "2028-01-03 23:00"},
	{"Mon 9-17, 16-20", "", "2027-01-04 18:00", "2027-01-04 08:00", "2027-01-04 19:00"},
	{"daily", "", "2027-03-28 12:00", "2027-03-27 23:00", "2027-03-28 22:00"},
	{"02:10-02:20", "", "2027-03-28 00:00", "2027-03-28 01:10", "2027-03-28 01:20"},
	{"02:10-02:20", "", "2027-10-31 00:15", "2027-10-31 00:10", "2027-10-31 00:20"},
	{"02:10-02:20", "", "2027-10-31 01:15", "2027-11-01 01:10", "2027-11-01 01:20"},
	{"9-17", "", "2076-01-01 00:00", "2076-01-01 08:00", "2076-01-01 16:00"},
};

static int64_t instant_of(const char *text)
{
	struct tm date = {0};

	strptime(text, "%F %R", &date);
	return timegm(&date);
}

START_TEST(a_period_follows_the_local_clock)
{
	const char *const *row = periods[_i];
	struct hours hours = {0};

	setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
	tzset();
	ck_assert_int_eq(hours_parse(&hours, row[0], NULL), 0);
	ck_assert_int_eq(hours_parse_exceptions(&hours, row[1], NULL), 0);

	struct period period = hours_period(&hours, instant_of(row[2]));
	ck_assert_int_eq(period.begin, instant_of(row[3]));
	ck_assert_int_eq(period.end, instant_of(row[4]));
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_loop_test(tests, hours_are_read_as_people_type_them, 0, ARRAY_LENGTH(forms));
	tcase_add_loop_test(tests, hours_that_are_ambiguous_or_unreadable_are_refused, 0,
			    ARRAY_LENGTH(refusals));
	tcase_add_loop_test(tests, exceptions_are_dates_months_and_ranges, 0,
			    ARRAY_LENGTH(exceptions));
	tcase_add_loop_test(tests, a_period_follows_the_local_clock, 0, ARRAY_LENGTH(periods));
}
