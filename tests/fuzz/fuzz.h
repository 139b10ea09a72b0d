/* What the libFuzzer targets share. A target aborts when a promise of its parser is broken. */
#pragma once

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#include "common/problem.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A copy with a NUL after it, no longer than it need be, so that ASan sees any overrun. */
char *fuzz_text(const uint8_t *data, size_t size);

/* The path of a file in memory that holds the data, until the next call. */
const char *fuzz_file(const uint8_t *data, size_t size);

/* A program's argv: a name, then the data's words, which spaces part. It lasts until the next call.
 */
char **fuzz_arguments(const uint8_t *data, size_t size, int *count);

/* A path at which no daemon can listen. */
#define FUZZ_NO_SOCKET "/dev/null/ooze.sock"

/* A refusal must say why, in one line of valid text. */
void fuzz_check_refusal(int result, const struct problem *problem);

/* A target that has several parsers gives each of them the same input. */
void fuzz_values(const char *text);
void fuzz_lease_request(const uint8_t *data, size_t size);
void fuzz_command_line(const uint8_t *data, size_t size);
void fuzz_format_1(const uint8_t *data, size_t size);
void fuzz_format_2(const uint8_t *data, size_t size);

/* Rows of the store must give timers that can be run, stored and restored. */
struct buffer;
void fuzz_check_rows(const struct buffer *rows);
