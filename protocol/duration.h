/* Durations as people type them: 90, 2.5s, 1h30m, 1:30. */
#pragma once

#include <stdint.h>

#include "common/problem.h"

/* Reads a whole word, which may have a sign. */
int duration_parse(const char *text, int64_t *duration_ns, struct problem *problem);
