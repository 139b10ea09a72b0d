#include "daemon/input/nodes/worker-jobs.h"

#include <stdbool.h>
#include <stdlib.h>

#include "daemon/memory.h"

#define RUNNING_MAX 2

struct worker_job {
	uv_work_t request;
	struct worker_jobs *jobs;
	struct worker_job *next;
	void (*work)(void *data);
	void (*done)(void *data);
	void *data;
};

struct worker_jobs {
	uv_loop_t *loop;
	struct worker_job *waiting;
	unsigned running;
	bool abandoned;
};

static void start_waiting(struct worker_jobs *jobs);

static void on_work(uv_work_t *request)
{
	struct worker_job *job = request->data;

	job->work(job->data);
}

static void on_done(uv_work_t *request, int status)
{
	struct worker_job *job = request->data;
	struct worker_jobs *jobs = job->jobs;

	if (job->done)
		job->done(job->data);
	free(job);
	jobs->running--;
	start_waiting(jobs);
	if (jobs->abandoned && !jobs->running)
		free(jobs);
}

static void start_waiting(struct worker_jobs *jobs)
{
	while (jobs->waiting && jobs->running < RUNNING_MAX) {
		struct worker_job *job = jobs->waiting;

		jobs->waiting = job->next;
		jobs->running++;
		job->request.data = job;
		uv_queue_work(jobs->loop, &job->request, on_work, on_done);
	}
}

struct worker_jobs *worker_jobs_create(uv_loop_t *loop)
{
	struct worker_jobs *jobs = memory_new(sizeof(*jobs));

	jobs->loop = loop;
	return jobs;
}

void worker_jobs_destroy(struct worker_jobs *jobs)
{
	jobs->abandoned = true;
	if (!jobs->running)
		free(jobs);
}

void worker_jobs_add(struct worker_jobs *jobs, void (*work)(void *data), void (*done)(void *data),
		     void *data)
{
	struct worker_job **end = &jobs->waiting;

	while (*end)
		end = &(*end)->next;
	*end = memory_new(sizeof(**end));
	**end = (struct worker_job){.jobs = jobs, .work = work, .done = done, .data = data};
	start_waiting(jobs);
}
