#include "daemon/store/store.h"

#include <assert.h>
#include <stdlib.h>

#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/store/records.h"
#include "daemon/store/state-files.h"

/* The mirror is at most 10 s behind, of which this leaves two for writing it. */
#define MIRROR_NS (8 * NS_PER_SECOND)
#define RETRY_NS (10 * NS_PER_SECOND)

enum job {
	JOB_NONE,
	JOB_WRITE,
	JOB_MIRROR,
	JOB_ACKNOWLEDGE, /* for the first of `acknowledgements` */
};

struct store {
	uv_loop_t *loop;
	const struct scene *scene;
	struct state_files *files;

	/* While there is a job, its thread has these, and the state files. */
	enum job job;
	uv_work_t work;
	struct store_write write;
	struct problem outcome;
	struct store_request *acknowledgements;

	/* Another thread has the first, while `reading`. */
	struct store_request *questions;
	uv_work_t read_work;
	bool reading;

	/* As the last job left them. */
	struct problem failure;
	enum notice notice;
	int64_t last_taking;
	bool stale;
	bool open;
	int64_t mirror_ns; /* when the mirror is next written, or NEVER */
};

/* A failure is logged when it begins, when its cause changes, and when it ends. */
static void note_outcome(struct store *store)
{
	const struct problem *outcome = &store->outcome;

	store->notice = state_files_notice(store->files);
	store->last_taking = state_files_last_taking(store->files);
	store->open = state_files_is_open(store->files);
	store->stale |= outcome->error == -ESTALE;
	if (outcome->error == -ESTALE || store->job == JOB_ACKNOWLEDGE)
		return;
	if (outcome->error &&
	    (!store->failure.error || strcmp(outcome->message, store->failure.message) != 0))
		log_error("storage: %s", outcome->message);
	else if (!outcome->error && store->failure.error)
		log_info("storage: the disk takes changes again");
	store->failure = *outcome;
}

struct store *store_create(uv_loop_t *loop, const char *path, struct scene *scene)
{
	struct store *store = memory_new(sizeof(*store));
	struct buffer rows = {0};

	store->loop = loop;
	store->scene = scene;
	store->files = state_files_create(path);
	store->work.data = store->read_work.data = store;
	store->mirror_ns = NEVER;
	store->outcome.error = state_files_load(store->files, &rows, &store->outcome);
	note_outcome(store);
	records_restore(scene, &rows);
	buffer_finish(&rows);
	return store;
}

void store_destroy(struct store *store)
{
	if (!store)
		return;
	assert(store_is_idle(store));
	state_files_destroy(store->files);
	free(store);
}

bool store_is_writing(const struct store *store)
{
	return store->job != JOB_NONE;
}

bool store_is_idle(const struct store *store)
{
	return store->job == JOB_NONE && !store->questions && !store->acknowledgements;
}

bool store_is_stale(const struct store *store)
{
	return store->stale;
}

int64_t store_last_taking(const struct store *store)
{
	return store->last_taking;
}

const char *store_status(const struct store *store)
{
	return store->failure.error ? "failing" : notice_names[store->notice];
}

void store_request_destroy(struct store_request *request)
{
	request->abandoned = true;
	if (!request->answered)
		return;
	free(request->query.pattern);
	buffer_finish(&request->query.items);
	buffer_finish(&request->query.fields);
	free(request);
}

static void answer_first(struct store_request **queue)
{
	struct store_request *request = *queue;

	*queue = request->next;
	request->answered = true;
	if (request->abandoned)
		store_request_destroy(request);
	else
		request->done(request->data);
}

static void mirror_within(struct store *store, int64_t wait_ns)
{
	if (store->scene->now_ns + wait_ns < store->mirror_ns)
		store->mirror_ns = store->scene->now_ns + wait_ns;
}

static void work_on_thread(uv_work_t *work)
{
	struct store *store = work->data;
	struct problem *outcome = &store->outcome;

	if (store->job == JOB_WRITE)
		outcome->error = state_files_write(store->files, &store->write.rows,
						   store->write.whole, outcome);
	else if (store->job == JOB_MIRROR)
		outcome->error = state_files_mirror(store->files, outcome);
	else
		outcome->error = state_files_acknowledge(store->files, outcome);
}

static void finish_work(uv_work_t *work, int status)
{
	struct store *store = work->data;
	struct problem outcome = store->outcome;
	enum job job = store->job;

	note_outcome(store);
	store->job = JOB_NONE;
	if (job == JOB_MIRROR && outcome.error == -EIO) {
		mirror_within(store, RETRY_NS);
	} else if (job == JOB_ACKNOWLEDGE) {
		store->acknowledgements->problem = outcome;
		answer_first(&store->acknowledgements);
	} else if (job == JOB_WRITE) {
		buffer_finish(&store->write.rows);
		if (!outcome.error) {
			store->stale = false;
			mirror_within(store, store->write.mirror_soon ? 0 : MIRROR_NS);
		}
		store->write.done(store->write.data, outcome.error ? &outcome : NULL);
	}
}

static void start_job(struct store *store, enum job job)
{
	assert(store->job == JOB_NONE);
	store->job = job;
	uv_queue_work(store->loop, &store->work, work_on_thread, finish_work);
}

void store_write(struct store *store, struct store_write write)
{
	store->write = write;
	start_job(store, JOB_WRITE);
}

int64_t store_tend(struct store *store)
{
	if (store->job == JOB_NONE && store->mirror_ns <= store->scene->now_ns) {
		store->mirror_ns = NEVER;
		start_job(store, JOB_MIRROR);
	} else if (store->job == JOB_NONE && store->acknowledgements) {
		start_job(store, JOB_ACKNOWLEDGE);
	}
	return store->job == JOB_NONE ? store->mirror_ns : NEVER;
}

void store_check_soon(struct store *store)
{
	if (store->open)
		mirror_within(store, 0);
}

static void read_on_thread(uv_work_t *work)
{
	struct store *store = work->data;
	struct store_request *request = store->questions;

	request->problem.error = state_files_ask(store->files, &request->query, &request->problem);
}

static void start_reading(struct store *store);

static void finish_reading(uv_work_t *work, int status)
{
	struct store *store = work->data;
	struct problem *problem = &store->questions->problem;

	store->reading = false;
	if (problem->error == -EBADMSG) {
		log_error("storage: %s", problem->message);
		problem_set(problem, -EIO, "%s; a repair has begun, so ask again",
			    problem->message);
		mirror_within(store, 0);
	}
	answer_first(&store->questions);
	start_reading(store);
}

static void start_reading(struct store *store)
{
	while (!store->reading && store->questions && store->questions->abandoned)
		answer_first(&store->questions);
	if (store->reading || !store->questions)
		return;
	store->reading = true;
	uv_queue_work(store->loop, &store->read_work, read_on_thread, finish_reading);
}

void store_ask(struct store *store, struct store_request *request)
{
	struct store_request **last =
		request->query.pattern ? &store->questions : &store->acknowledgements;

	while (*last)
		last = &(*last)->next;
	*last = request;
	start_reading(store);
}
