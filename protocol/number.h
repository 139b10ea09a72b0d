/* Decimal numbers and durations, read and written the same in every locale. */
#pragma once

#include <stdint.h>

#include "protocol/buffer.h"
#include "protocol/problem.h"

/*
 * Reads a finite decimal number, correctly rounded, from the start of `text`, and returns where it
 * ends, or NULL. With `comma`, a comma may stand for the decimal point.
 */
const char *number_scan(const char *text, bool comma, double *number);

/* Appends a finite number in a form that reads back as the same double. */
void number_format(struct buffer *buffer, double number);

void number_format_integer(struct buffer *buffer, int64_t number);

/* Appends `units` / 10^`decimals`, with that many decimals. */
void number_format_fixed(struct buffer *buffer, int64_t units, unsigned decimals);

/* Reads a whole word as a duration, which may have a sign. */
int duration_parse(const char *text, int64_t *duration_ns, struct problem *problem);
