/*
 * Allocation that ends the daemon when it fails. The budget refuses clients well before that, and
 * acknowledged credit is already on disk, so a restart is the safest answer to a full machine.
 */
#pragma once

#include <stddef.h>

#include "daemon/memory/budget.h"

/* Zeroed. */
void *memory_new(size_t size) __attribute__((malloc, returns_nonnull));
void *memory_resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *memory, size_t size) __attribute__((returns_nonnull));
char *memory_copy_text(const char *text) __attribute__((malloc, returns_nonnull));

/* Returns the array, moved if need be, with room for `needed` items of `size` bytes. */
void *memory_reserve(void *array, size_t *capacity, size_t needed, size_t size);

/* For what another library allocated: returns `memory` unless it is NULL. */
void *memory_check(void *memory) __attribute__((returns_nonnull));
