/* What the check programs share. */
#pragma once

#include <check.h>
#include <stdint.h>

/* Each program defines this, and adds its tests to the case. */
void unit_register(TCase *tests);

/* A seeded generator, the same on every machine. */
uint64_t unit_random(uint64_t *state);
uint64_t unit_random_below(uint64_t *state, uint64_t bound);
double unit_random_between(uint64_t *state, double low, double high);
