#include "daemon/log.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "common/text.h"

enum {
	WINDOW_S = 60
};

/* Whether the site may write now; if so, also how many of its lines were left out before. */
static bool admit(struct log_site *site, unsigned *left_out)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	pthread_mutex_lock(&lock);
	if (site->written == 0 || now.tv_sec - site->window_start_s >= WINDOW_S) {
		site->window_start_s = now.tv_sec;
		site->written = 0;
	}
	bool admitted = site->written < site->lines_per_minute;
	*left_out = site->left_out;
	site->written += admitted;
	site->left_out = admitted ? 0 : site->left_out + 1;
	pthread_mutex_unlock(&lock);
	return admitted;
}

static const char *level_name(enum log_level level)
{
	if (level == LEVEL_INFO)
		return "";
	return level == LEVEL_ERROR ? "error: " : "warning: ";
}

void log_write(struct log_site *site, enum log_level level, const char *format, ...)
{
	unsigned left_out = 0;
	if (!admit(site, &left_out))
		return;

	char text[1024];
	va_list arguments;
	va_start(arguments, format);
	text_format_printable(text, sizeof(text), format, arguments);
	va_end(arguments);

	char prefix[8] = "oozed: ";
	char suffix[48] = "";
	if (getenv("JOURNAL_STREAM"))
		snprintf(prefix, sizeof(prefix), "<%d>", level);
	if (left_out)
		snprintf(suffix, sizeof(suffix), " (%u like it left out)", left_out);
	fprintf(stderr, "%s%s%s%s\n", prefix, level_name(level), text, suffix);
}
