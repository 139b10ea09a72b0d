/*
 * Slow calls, made off the loop's thread: opening a device can wait for its bus, and closing one
 * always waits for the kernel. Only two run at once, to leave the thread pool free for saving
 * credit.
 */
#pragma once

#include <uv.h>

struct chores *chores_create(uv_loop_t *loop);

/* Chores that were added still run, and finish, as the loop goes on. */
void chores_destroy(struct chores *chores);

/* Calls work() on another thread, then done(), which may be NULL, on the loop's. */
void chores_add(struct chores *chores, void (*work)(void *data), void (*done)(void *data),
		void *data);
