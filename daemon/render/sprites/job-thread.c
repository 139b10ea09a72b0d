#include "daemon/render/sprites/job-thread.h"

#include <pthread.h>
#include <stdlib.h>
#include <uv.h>

#include "daemon/memory.h"
#include "protocol/limit.h"

struct job_thread {
	const char *name;
	void (*done)(void *data);
	void *data;
	uv_thread_t id;
	bool started;

	uv_mutex_t lock;
	uv_cond_t changed;
	bool stopping;
	TAILQ_HEAD(, job) waiting;
	const struct job *running;
};

struct job_thread *job_thread_create(const char *name, void (*done)(void *data), void *data)
{
	struct job_thread *thread = memory_new(sizeof(*thread));

	*thread = (struct job_thread){name, done, .data = data};
	TAILQ_INIT(&thread->waiting);
	if (uv_mutex_init(&thread->lock) || uv_cond_init(&thread->changed))
		memory_check(NULL);
	return thread;
}

static void unlock_and_announce(struct job_thread *thread)
{
	uv_mutex_unlock(&thread->lock);
	uv_cond_broadcast(&thread->changed);
}

void job_thread_destroy(struct job_thread *thread)
{
	if (!thread)
		return;
	uv_mutex_lock(&thread->lock);
	thread->stopping = true;
	unlock_and_announce(thread);
	if (thread->started)
		uv_thread_join(&thread->id);
	uv_cond_destroy(&thread->changed);
	uv_mutex_destroy(&thread->lock);
	free(thread);
}

/* NULL when the thread is to end. */
static struct job *wait_for_job(struct job_thread *thread)
{
	uv_mutex_lock(&thread->lock);
	while (TAILQ_EMPTY(&thread->waiting) && !thread->stopping)
		uv_cond_wait(&thread->changed, &thread->lock);

	struct job *job = thread->stopping ? NULL : TAILQ_FIRST(&thread->waiting);
	if (job)
		TAILQ_REMOVE(&thread->waiting, job, link);
	thread->running = job;
	uv_mutex_unlock(&thread->lock);
	return job;
}

static void work(void *data)
{
	struct job_thread *thread = data;

	pthread_setname_np(pthread_self(), thread->name);
	for (struct job *job; (job = wait_for_job(thread));) {
		job->run(job->data);
		uv_mutex_lock(&thread->lock);
		thread->running = NULL;
		job->unfinished = false;
		unlock_and_announce(thread);
		if (thread->done)
			thread->done(thread->data);
	}
}

void job_thread_add(struct job_thread *thread, struct job *job)
{
	thread->started = thread->started || uv_thread_create(&thread->id, work, thread) == 0;
	if (!thread->started) {
		job->run(job->data);
		return;
	}
	uv_mutex_lock(&thread->lock);
	job->unfinished = true;
	TAILQ_INSERT_TAIL(&thread->waiting, job, link);
	unlock_and_announce(thread);
}

bool job_thread_is_idle(struct job_thread *thread)
{
	uv_mutex_lock(&thread->lock);

	bool idle = !thread->running && TAILQ_EMPTY(&thread->waiting);
	uv_mutex_unlock(&thread->lock);
	return idle;
}

bool job_thread_wait(struct job_thread *thread, const struct job *job, int64_t *patience_ns)
{
	if (!job->unfinished)
		return true;
	uv_mutex_lock(&thread->lock);
	while (job->unfinished && *patience_ns > 0) {
		uint64_t start_ns = uv_hrtime();

		uv_cond_timedwait(&thread->changed, &thread->lock,
				  (uint64_t)(*patience_ns == NEVER ? NS_PER_SECOND : *patience_ns));
		if (*patience_ns != NEVER)
			*patience_ns -= (int64_t)(uv_hrtime() - start_ns);
	}
	uv_mutex_unlock(&thread->lock);
	return !job->unfinished;
}

bool job_thread_withdraw(struct job_thread *thread, struct job *job)
{
	uv_mutex_lock(&thread->lock);

	bool free_to_go = thread->running != job;
	if (free_to_go && job->unfinished) {
		TAILQ_REMOVE(&thread->waiting, job, link);
		job->unfinished = false;
	}
	uv_mutex_unlock(&thread->lock);
	return free_to_go;
}
