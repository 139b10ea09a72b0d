/*
 * A thread that does one job at a time, for what would hold up the loop: no coin must wait for a
 * font to open, or for a picture to be scaled. The first job starts the thread.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct job_thread *job_thread_create(void);

/* Waits for the job in hand. */
void job_thread_destroy(struct job_thread *thread);

/* The last job must be done. `data` is the thread's until job_thread_wait() says so. */
void job_thread_start(struct job_thread *thread, void (*run)(void *data), void *data);

/*
 * Whether the job is done. It waits for `patience_ns` at most, and takes the time that it waited
 * off that, unless it is NEVER.
 */
bool job_thread_wait(struct job_thread *thread, int64_t *patience_ns);
