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

/* A refusal must say why, in one line of valid text. */
void fuzz_check_refusal(int result, const struct problem *problem);
