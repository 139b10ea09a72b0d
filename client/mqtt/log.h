#pragma once

/* Writes a line to standard error, unless it repeats the last one, as a retry's would. */
void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));
