/*
 * Lines on standard error, from any thread. Each place that logs may write 10 lines a minute; what
 * is left out is counted. Control characters are escaped, so users' text cannot forge a line.
 * A line that blames someone begins with who: "client:", "kernel:", "configuration:".
 */
#pragma once

#include <stdint.h>

enum log_level {
	LEVEL_ERROR = 3,
	LEVEL_WARNING = 4,
	LEVEL_INFO = 6
}; /* syslog's numbers */

/* Far more than a cabinet takes. The takings have every row, whatever the log leaves out. */
#define LOG_COINS_PER_MINUTE 120

struct log_site {
	int64_t window_start_s;
	unsigned lines_per_minute;
	unsigned written;
	unsigned left_out;
};

void log_write(struct log_site *site, enum log_level level, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* For a place that has more to say in a minute of ordinary use. */
#define log_up_to(lines, level, ...)                                                               \
	({                                                                                         \
		static struct log_site log_site_here = {.lines_per_minute = (lines)};              \
		log_write(&log_site_here, level, __VA_ARGS__);                                     \
	})

#define log_at(level, ...) log_up_to(10, level, __VA_ARGS__)
#define log_error(...) log_at(LEVEL_ERROR, __VA_ARGS__)
#define log_warning(...) log_at(LEVEL_WARNING, __VA_ARGS__)
#define log_info(...) log_at(LEVEL_INFO, __VA_ARGS__)
