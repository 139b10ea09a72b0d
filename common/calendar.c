#include "common/calendar.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#define NOON (12 * SECONDS_PER_HOUR)

static int64_t offset_at(int64_t instant)
{
	struct tm local = {0};

	localtime_r(&(time_t){(time_t)instant}, &local);
	return local.tm_gmtoff;
}

int64_t calendar_local(int64_t instant)
{
	return instant + offset_at(instant);
}

/* mktime() answers for a time that comes twice by what it was asked before. */
int64_t calendar_instant(int64_t local)
{
	int64_t early = local - offset_at(local - SECONDS_PER_DAY);
	int64_t late = local - offset_at(early);

	return calendar_local(early) != local && calendar_local(late) == local ? late : early;
}

int calendar_date(int64_t day)
{
	struct tm date = {0};

	gmtime_r(&(time_t){(time_t)(day * SECONDS_PER_DAY)}, &date);
	return (date.tm_year + 1900) * 10000 + (date.tm_mon + 1) * 100 + date.tm_mday;
}

static bool take_word(const char **text, const char *word)
{
	const char *start = *text + strspn(*text, " ");
	size_t length = strlen(word);

	if (strncasecmp(start, word, length) != 0 || isalpha((unsigned char)start[length]))
		return false;
	*text = start + length;
	return true;
}

static int take_digits(const char **text, size_t count)
{
	int number = 0;

	for (; count > 0; count--)
		number = number * 10 + *(*text)++ - '0';
	return number;
}

/* Two digits after one of the marks, or -1. */
static int take_sixtieths(const char **text, const char *marks)
{
	if (**text == '\0' || !strchr(marks, **text) || strspn(*text + 1, "0123456789") != 2)
		return -1;
	++*text;
	return take_digits(text, 2);
}

const char *calendar_scan_time(const char *text, struct time_of_day *time)
{
	size_t digits = strspn(text, "0123456789");
	bool noon = take_word(&text, "noon");

	*time = (struct time_of_day){noon ? NOON : 0, .meridiem = true, .certain = true};
	if (noon || take_word(&text, "midnight"))
		return text;
	if (digits != 1 && digits != 2 && digits != 4)
		return NULL;

	bool zero = *text == '0';
	int hour = take_digits(&text, digits == 1 ? 1 : 2);
	int minute = digits == 4 ? take_digits(&text, 2) : take_sixtieths(&text, ":.hH");
	int second = minute < 0 ? -1 : take_sixtieths(&text, ":");
	bool am = take_word(&text, "am") || take_word(&text, "a.m.");
	bool pm = !am && (take_word(&text, "pm") || take_word(&text, "p.m."));

	time->meridiem = am || pm;
	time->certain = time->meridiem || zero || hour > 12;
	time->bare = !time->meridiem && !take_word(&text, "h") && minute < 0;
	if (minute > 59 || second > 59 || (time->meridiem && (hour < 1 || hour > 12)))
		return NULL;
	if (time->meridiem)
		hour = hour % 12 + (pm ? 12 : 0);
	time->seconds = hour * SECONDS_PER_HOUR + (minute < 0 ? 0 : minute * 60) +
			(second < 0 ? 0 : second);
	return time->seconds <= SECONDS_PER_DAY ? text : NULL;
}
