/*
 * A thread that does jobs in order, for what would hold up the loop: no coin must wait for a font
 * to open, or for a heavy frame to be painted. The first job starts the thread.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

/* Set the first two, and zero the rest. */
struct job {
	void (*run)(void *data);
	void *data; /* the thread's, from job_thread_add() until the job is done */
	atomic_bool unfinished;
	TAILQ_ENTRY(job) link;
};

/* `done`, which may be NULL, is called on the thread after each job. */
struct job_thread *job_thread_create(const char *name, void (*done)(void *data), void *data);

/* Waits for the job in hand, and leaves the others undone. */
void job_thread_destroy(struct job_thread *thread);

void job_thread_add(struct job_thread *thread, struct job *job);
bool job_thread_is_idle(struct job_thread *thread);

/*
 * Whether the job is done. It waits for `patience_ns` at most, and takes the time that it waited
 * off that, unless it is NEVER.
 */
bool job_thread_wait(struct job_thread *thread, const struct job *job, int64_t *patience_ns);

/* Takes a job back, done or not. False if it is being run. */
bool job_thread_withdraw(struct job_thread *thread, struct job *job);
