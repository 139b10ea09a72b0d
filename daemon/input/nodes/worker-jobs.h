/*
 * Slow calls, made off the loop's thread: opening a device can wait for its bus, and closing one
 * always waits for the kernel. Only two run at once, to leave the thread pool free for saving
 * credit.
 */
#pragma once

#include <uv.h>

struct worker_jobs *worker_jobs_create(uv_loop_t *loop);

/* Jobs that were added still run, and finish, as the loop goes on. */
void worker_jobs_destroy(struct worker_jobs *jobs);

/* Calls work() on another thread, then done(), which may be NULL, on the loop's. */
void worker_jobs_add(struct worker_jobs *jobs, void (*work)(void *data), void (*done)(void *data),
		     void *data);
