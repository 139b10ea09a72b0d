/*
 * The thread that writes. On libuv's pool a coin would wait behind other work, find cold caches on
 * another thread each time, and come back through a handle for which the loop may spin.
 */
#pragma once

#include <stdbool.h>
#include <uv.h>

/* Each writer_start() calls `work` on the thread, and then `done` on the loop. One at a time. */
struct writer *writer_create(uv_loop_t *loop, void (*work)(void *data), void (*done)(void *data),
			     void *data);
void writer_start(struct writer *writer);

/* Blocks for so long at most, and calls `done` if the work ends. Returns whether it did. */
bool writer_wait(struct writer *writer, int timeout_ms);

/* Not between a start and its `done`. */
void writer_destroy(struct writer *writer);
