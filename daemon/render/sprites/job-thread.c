#include "daemon/render/sprites/job-thread.h"

#include <stdlib.h>
#include <uv.h>

#include "daemon/memory.h"
#include "protocol/limit.h"

struct job_thread {
	uv_thread_t id;
	bool started;
	uv_mutex_t lock;
	uv_cond_t changed;
	bool stopping;
	bool working; /* while it is set, the rest belongs to the thread */
	void (*run)(void *data);
	void *data;
};

struct job_thread *job_thread_create(void)
{
	struct job_thread *thread = memory_new(sizeof(*thread));

	if (uv_mutex_init(&thread->lock) || uv_cond_init(&thread->changed))
		memory_check(NULL);
	return thread;
}

static void announce(struct job_thread *thread, bool *flag, bool value)
{
	uv_mutex_lock(&thread->lock);
	*flag = value;
	uv_mutex_unlock(&thread->lock);
	uv_cond_broadcast(&thread->changed);
}

void job_thread_destroy(struct job_thread *thread)
{
	if (!thread)
		return;
	announce(thread, &thread->stopping, true);
	if (thread->started)
		uv_thread_join(&thread->id);
	uv_cond_destroy(&thread->changed);
	uv_mutex_destroy(&thread->lock);
	free(thread);
}

static bool wait_for_work(struct job_thread *thread)
{
	uv_mutex_lock(&thread->lock);
	while (!thread->working && !thread->stopping)
		uv_cond_wait(&thread->changed, &thread->lock);

	bool stopping = thread->stopping;
	uv_mutex_unlock(&thread->lock);
	return !stopping;
}

static void work(void *data)
{
	struct job_thread *thread = data;

	while (wait_for_work(thread)) {
		thread->run(thread->data);
		announce(thread, &thread->working, false);
	}
}

void job_thread_start(struct job_thread *thread, void (*run)(void *data), void *data)
{
	thread->started = thread->started || uv_thread_create(&thread->id, work, thread) == 0;
	if (!thread->started) {
		run(data);
		return;
	}
	thread->run = run;
	thread->data = data;
	announce(thread, &thread->working, true);
}

bool job_thread_wait(struct job_thread *thread, int64_t *patience_ns)
{
	uv_mutex_lock(&thread->lock);
	while (thread->working && *patience_ns > 0) {
		uint64_t start_ns = uv_hrtime();

		uv_cond_timedwait(&thread->changed, &thread->lock,
				  (uint64_t)(*patience_ns == NEVER ? NS_PER_SECOND : *patience_ns));
		if (*patience_ns != NEVER)
			*patience_ns -= (int64_t)(uv_hrtime() - start_ns);
	}

	bool done = !thread->working;
	uv_mutex_unlock(&thread->lock);
	return done;
}
