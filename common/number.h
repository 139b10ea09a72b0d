/* Decimal numbers, read and written the same in every locale. */
#pragma once

#include <stdint.h>

#include "common/buffer.h"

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
