/* The meter's account of itself, on standard error. */
#pragma once

void meter_log(const char *format, ...) __attribute__((format(printf, 1, 2)));
