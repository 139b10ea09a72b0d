#include "daemon/store/store.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/store/backup.h"
#include "daemon/store/disk.h"
#include "daemon/store/records.h"
#include "daemon/store/state-files.h"
#include "daemon/store/writer.h"

/* The mirror is at most 10 s behind, of which this leaves two for writing it. */
#define MIRROR_NS (8 * NS_PER_SECOND)
#define RETRY_NS (5 * NS_PER_SECOND)

enum job {
	JOB_NONE,
	JOB_WRITE,
	JOB_PROBE, /* tries a disk that has failed, with the timers as they stand */
	JOB_MIRROR,
	JOB_REQUEST, /* the first of `changes` */
};

struct store {
	uv_loop_t *loop;
	const struct scene *scene;
	struct state_files *files;
	bool is_volatile;

	/* While there is a job, its thread has these, and the state files. */
	enum job job;
	struct writer *writer;
	struct store_write write;
	struct buffer found;
	struct problem outcome;
	struct store_request *changes; /* and the questions that must come after a write */

	/* Another thread has the first, while `reading`. */
	struct store_request *questions;
	uv_work_t read_work;
	bool reading;

	struct state_report report; /* as the last job left it */
	int64_t mirror_ns;          /* when these jobs are next due, or NEVER */
	int64_t probe_ns;
};

/* A failure is logged when it begins, when its cause changes, and when it ends. */
static void take_report(struct store *store)
{
	const struct state_report *report = state_files_report(store->files);
	const struct problem *before = &store->report.failure;

	if (report->failure.error &&
	    (!before->error || strcmp(report->failure.message, before->message) != 0))
		log_error("storage: %s", report->failure.message);
	else if (!report->failure.error && before->error)
		log_info("storage: the disk takes changes again");
	store->report = *report;
	if (!report->failure.error || report->refused)
		store->probe_ns = NEVER;
	else if (store->job == JOB_PROBE || store->job == JOB_NONE)
		store->probe_ns = store->scene->now_ns + RETRY_NS;
	else if (store->job == JOB_WRITE || store->probe_ns == NEVER)
		store->probe_ns = store->scene->now_ns;
}

static void work_on_thread(void *data);
static void finish_work(void *data);

struct store *store_create(uv_loop_t *loop, const char *path, struct scene *scene,
			   bool may_be_volatile)
{
	struct store *store = memory_new(sizeof(*store));
	struct buffer rows = {0};

	store->loop = loop;
	store->scene = scene;
	store->files = state_files_create(path);
	store->read_work.data = store;
	store->writer = writer_create(loop, work_on_thread, finish_work, store);
	store->mirror_ns = NEVER;
	store->is_volatile = !may_be_volatile && disk_is_volatile(path);
	if (store->is_volatile)
		state_files_refuse(store->files,
				   "%s is in RAM, so each boot would lose its credit and takings: "
				   "put it on a disk, or set volatile=yes in [storage]",
				   path);
	else
		state_files_load(store->files, &rows);
	take_report(store);
	records_load(scene, &rows);
	buffer_finish(&rows);
	return store;
}

void store_destroy(struct store *store)
{
	if (!store)
		return;
	assert(store_is_idle(store));
	writer_destroy(store->writer);
	state_files_destroy(store->files);
	free(store);
}

bool store_wait(struct store *store, int timeout_ms)
{
	return writer_wait(store->writer, timeout_ms);
}

bool store_is_writing(const struct store *store)
{
	return store->job != JOB_NONE;
}

bool store_is_idle(const struct store *store)
{
	return store->job == JOB_NONE && !store->questions && !store->changes;
}

const struct problem *store_failure(const struct store *store)
{
	return store->report.failure.error ? &store->report.failure : NULL;
}

bool store_keeps_spent_time(const struct store *store)
{
	return !store->report.loses_spent_time;
}

bool store_is_volatile(const struct store *store)
{
	return store->is_volatile;
}

const char *store_status(const struct store *store)
{
	const struct state_report *report = &store->report;

	if (report->failure.error)
		return store->is_volatile ? "volatile" : "failing";
	return report->head.restored && report->notice != NOTICE_DAMAGED
		       ? "restored"
		       : notice_names[report->notice];
}

void store_request_destroy(struct store_request *request)
{
	request->abandoned = true;
	if (!request->answered)
		return;
	if (request->task == STORE_BACKUP)
		close(request->fd);
	buffer_finish(&request->rows);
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

static int write_on_thread(struct store *store)
{
	const struct store_write *write = &store->write;
	struct restore restore = {write->restore_fd, write->restore_source, write->restore_time,
				  &store->found};

	if (write->restore_source)
		return state_files_restore(store->files, &write->rows, &restore, &store->outcome);

	int error = write->new_ids.length == 0
			    ? 0
			    : state_files_find_once(store->files, &write->new_ids, &store->found,
						    &store->outcome);
	if (error || store->found.length > 0 || write->rows.length == 0)
		return error;
	return state_files_write(store->files, &write->rows, &store->outcome);
}

static void work_on_thread(void *data)
{
	struct store *store = data;
	struct problem *outcome = &store->outcome;

	outcome->error = 0;
	if (store->job == JOB_WRITE)
		outcome->error = write_on_thread(store);
	else if (store->job == JOB_PROBE)
		state_files_probe(store->files, &store->write.rows);
	else if (store->job == JOB_MIRROR)
		state_files_mirror(store->files);
	else if (store->changes->task == STORE_COLLECT)
		outcome->error = state_files_write(store->files, &store->changes->rows, outcome);
	else
		outcome->error = state_files_acknowledge(store->files, outcome);
}

static bool is_question(const struct store_request *request)
{
	return request->task == STORE_QUERY || request->task == STORE_BACKUP;
}

static void finish_change(struct store *store, const struct problem *outcome)
{
	struct store_request *request = store->changes;

	request->problem = *outcome;
	if (outcome->error || request->task == STORE_ACKNOWLEDGE) {
		answer_first(&store->changes);
		return;
	}
	store->changes = request->next;
	request->next = NULL;
	if (request->task == STORE_COLLECT) {
		request->task = STORE_QUERY;
		request->query.before = store->report.head.last_taking;
	}
	store_ask(store, request);
}

/* A callback may start the next job, so it is given copies. */
static void finish_work(void *data)
{
	struct store *store = data;
	struct store_write write = store->write;
	struct buffer found = store->found;
	struct problem outcome = store->outcome;
	enum job job = store->job;
	int64_t change = store->report.head.change;

	take_report(store);
	if (store->report.head.change != change)
		mirror_within(store, write.mirror_soon ? 0 : MIRROR_NS);
	store->job = JOB_NONE;
	store->write = (struct store_write){0};
	store->found = (struct buffer){0};
	buffer_finish(&write.rows);
	buffer_finish(&write.new_ids);
	if (job == JOB_REQUEST)
		finish_change(store, &outcome);
	else if (write.done)
		write.done(write.data, outcome.error ? &outcome : NULL, &found);
	buffer_finish(&found);
}

static void start_job(struct store *store, enum job job)
{
	assert(store->job == JOB_NONE);
	store->job = job;
	writer_start(store->writer);
}

/* Any commit outdates the reserve. So after a failure, each begins with what that may hold. */
void store_write(struct store *store, struct store_write write)
{
	if (store_failure(store) && (write.rows.length > 0 || write.restore_source)) {
		struct buffer rows = {0};

		records_of_timers(store->scene, &rows);
		buffer_append(&rows, write.rows.data, write.rows.length);
		if (rows.failed)
			memory_check(NULL);
		buffer_finish(&write.rows);
		write.rows = rows;
	}
	store->write = write;
	start_job(store, JOB_WRITE);
}

int64_t store_tend(struct store *store)
{
	if (store->job != JOB_NONE)
		return NEVER;
	if (store->probe_ns <= store->scene->now_ns) {
		records_of_timers(store->scene, &store->write.rows);
		start_job(store, JOB_PROBE);
	} else if (store->mirror_ns <= store->scene->now_ns) {
		store->mirror_ns = NEVER;
		start_job(store, JOB_MIRROR);
	} else if (store->changes && !store->changes->has_waited) {
		store->changes->has_waited = true;
		return 0;
	} else if (store->changes && is_question(store->changes)) {
		finish_change(store, &(struct problem){0});
		return 0;
	} else if (store->changes) {
		if (store->changes->task == STORE_COLLECT && store_failure(store))
			records_of_timers(store->scene, &store->changes->rows);
		start_job(store, JOB_REQUEST);
	}
	return store->job == JOB_NONE ? MIN(store->probe_ns, store->mirror_ns) : NEVER;
}

void store_check_soon(struct store *store)
{
	if (store->report.open)
		mirror_within(store, 0);
}

static int read_database(sqlite3 *db, void *data, struct problem *problem)
{
	struct store_request *request = data;

	return request->task == STORE_BACKUP ? backup_make(db, request->fd, problem)
					     : books_answer(db, &request->query, problem);
}

static void read_on_thread(uv_work_t *work)
{
	struct store *store = work->data;
	struct store_request *request = store->questions;

	request->problem.error =
		state_files_read(store->files, read_database, request, &request->problem);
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
	} else if (problem->error == -ECANCELED) {
		problem->error = -EIO;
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

/* The takings are written before they are acknowledged, so a question about them need not wait. */
void store_ask(struct store *store, struct store_request *request)
{
	request->has_waited |=
		request->task == STORE_QUERY && request->query.table == TABLE_TAKINGS;

	struct store_request **last = request->has_waited ? &store->questions : &store->changes;
	while (*last)
		last = &(*last)->next;
	*last = request;
	start_reading(store);
}
