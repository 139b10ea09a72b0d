#include "daemon/credit/credit.h"

#include <stdlib.h>
#include <sys/param.h>

#include "daemon/credit/durable.h"
#include "daemon/handle.h"
#include "daemon/log.h"
#include "daemon/scene/timer/commands.h"
#include "daemon/scene/timer/pins.h"
#include "daemon/scene/timer/saved.h"
#include "daemon/sections.h"
#include "daemon/store/records.h"
#include "daemon/store/store.h"

#define CHECKPOINT_NS (10 * NS_PER_SECOND)

enum {
	PATIENCE_MS = 3,
	GROUP_MAX = 64, /* of the batches in one write */

	/* A connection waits for its answer, so only buttons can queue this many behind a bad disk.
	 */
	BATCHES_MAX = 65536
};

struct credit {
	struct services *services;
	struct scene *scene;
	struct store *store;
	uv_check_t *check; /* starts a write before the clients have their next turns */
	bool is_stopping;

	struct batches waiting;
	struct batches group; /* those being written */
	struct batches kept;  /* coins of buttons that the disk has refused */
	size_t batch_count;
	struct restoration *restoration;

	/* As they stood when the group was decided. */
	uint64_t reload_count;
	struct records_mark references;

	struct buffer pending;  /* rows that nobody waits for */
	size_t pending_written; /* so many of their bytes are in the present write */
	bool is_checkpoint;     /* the present write has the running time too */
	int64_t checkpoint_ns;  /* when they, and running time, are next written; or NEVER */
};

static void checkpoint_within(struct credit *credit, int64_t wait_ns)
{
	credit->checkpoint_ns = MIN(credit->checkpoint_ns, credit->scene->now_ns + wait_ns);
}

void credit_write_soon(struct credit *credit, const struct buffer *rows)
{
	buffer_append(&credit->pending, rows->data, rows->length);
	if (credit->pending.failed)
		memory_check(NULL);
	checkpoint_within(credit, 0);
}

/* The configuration changes timers at once: nobody waits for it, and a restart does it again. */
static void take_configured(struct credit *credit)
{
	struct scene *scene = credit->scene;
	struct journal *journal = &timers_of(scene)->journal;

	if (STAILQ_EMPTY(journal))
		return;
	records_of_changes(scene, journal, "config", scene_date_ns(scene), &credit->pending);
	log_takings(journal, "config");
	journal_clear(journal);
	checkpoint_within(credit, 0);
}

static void take_ended_usage(struct credit *credit)
{
	struct buffer rows = {0};

	records_take_ended_usage(credit->scene, &rows);
	if (rows.length > 0 && !store_is_volatile(credit->store))
		credit_write_soon(credit, &rows);
	buffer_finish(&rows);
}

static void note_storage(struct credit *credit)
{
	struct timers_storage *storage = &timers_of(credit->scene)->storage;
	bool is_failing = store_failure(credit->store) != NULL;

	if (is_failing != storage->is_failing)
		frame_loop_invalidate(credit->services->frame_loop);
	*storage = (struct timers_storage){is_failing, !store_keeps_spent_time(credit->store)};
}

static void pin_all(struct credit *credit)
{
	struct batch *batch;

	timers_unpin_all(credit->scene);
	TAILQ_FOREACH(batch, &credit->group, link)
		batch_pin(credit->scene, batch);
	TAILQ_FOREACH(batch, &credit->waiting, link)
		batch_pin(credit->scene, batch);
}

/* A quick disk is waited for, so that no frame and no client's turn comes before the answer. */
static void on_check(uv_check_t *check)
{
	struct credit *credit = check->data;

	uv_check_stop(check);
	credit_tend(credit);
	while (!TAILQ_EMPTY(&credit->group) && store_wait(credit->store, PATIENCE_MS))
		continue;
}

static void enqueue(struct credit *credit, struct batch *batch)
{
	batch->asked_ns = credit->scene->now_ns;
	TAILQ_INSERT_TAIL(&credit->waiting, batch, link);
	batch_pin(credit->scene, batch);
	uv_check_start(credit->check, on_check);
}

bool credit_take_if_durable(struct credit *credit, struct batch *batch)
{
	batch->has_only_rows = !batch_is_durable(credit->scene, batch);
	if (batch->has_only_rows && batch->rows.length == 0)
		return false;
	if (batch->caller.is_tainted && !batch->has_only_rows) {
		problem_set(&batch->problem, -EACCES, "a client of the draw socket caused it");
		return false;
	}
	if (!batch->caller.connection && credit->batch_count >= BATCHES_MAX) {
		problem_set(&batch->problem, -E2BIG, "too many requests wait for the disk");
		return false;
	}
	frame_loop_sync(credit->services->frame_loop);
	batch->asked_date_ns = scene_date_ns(credit->scene);
	credit->batch_count++;
	enqueue(credit, batch);
	return true;
}

static void mark_unstored(struct batch *batch)
{
	batch->is_unstored = true;
	buffer_truncate(&batch->reply, batch->reply.length - 1);
	buffer_append_text(&batch->reply, " stored=no\n");
}

/* The player has paid, or a period has begun, and neither a button nor a rule can ask again. */
static void keep(struct credit *credit, struct batch *batch)
{
	if (!batch->is_unstored)
		batch_log_failure(batch, "kept until it can be stored");
	batch->is_unstored = true;
	batch_answer(batch);
	batch_undecide(batch);
	TAILQ_INSERT_TAIL(&credit->kept, batch, link);
}

/* A reload, or a new image, that came during the write must not be undone by it. */
static void apply_group(struct credit *credit, const struct problem *failure)
{
	struct services *services = credit->services;
	struct records_mark now = records_mark(credit->scene);
	bool references_moved = memcmp(&now, &credit->references, sizeof(now)) != 0;
	bool references_changed = false;
	struct journal *journal = &timers_of(credit->scene)->journal;
	struct journal configured = STAILQ_HEAD_INITIALIZER(configured);
	struct batch *batch;

	/* A reload's rows are written after the group's, so they are made after it is applied. */
	STAILQ_CONCAT(&configured, journal);
	TAILQ_FOREACH(batch, &credit->group, link) {
		/* Credit must stop when the game does, whatever the disk says. */
		bool goes_ahead =
			batch->reply.length > 0 &&
			(batch->has_only_rows || batch_has_only(batch, REQUEST_TIMER_PAUSE));

		if (failure && !goes_ahead)
			batch->problem = *failure;
		if (batch->problem.error)
			continue;
		references_changed |= batch_apply(services, batch);
		if (!failure)
			continue;
		mark_unstored(batch);
		buffer_append(&credit->pending, batch->rows.data, batch->rows.length);
	}
	STAILQ_CONCAT(journal, &configured);
	if (credit->reload_count != services->reload_count)
		timers_reconfigure(credit->scene);
	take_configured(credit);
	if (references_changed)
		sections_protect(credit->scene, services->settings);
	if (references_changed && references_moved) {
		records_of_references(credit->scene, &credit->pending);
		checkpoint_within(credit, 0);
	}
}

static void finish_group(struct credit *credit, const struct problem *failure)
{
	struct batches done = TAILQ_HEAD_INITIALIZER(done);

	apply_group(credit, failure);
	TAILQ_CONCAT(&done, &credit->group, link);
	pin_all(credit);
	frame_loop_sync(credit->services->frame_loop);

	for (struct batch *batch; (batch = TAILQ_FIRST(&done));) {
		TAILQ_REMOVE(&done, batch, link);
		if (failure && batch->problem.error && !batch->caller.connection &&
		    (batch_has(batch, REQUEST_TIMER_ADD) ||
		     (batch->rows.length > 0 && !batch->has_only_rows))) {
			keep(credit, batch);
			continue;
		}
		if (batch->problem.error)
			batch_log_failure(batch, "refused");
		batch_answer(batch);
		batch_destroy(batch);
		credit->batch_count--;
	}
}

static void end_write(struct credit *credit, bool failed)
{
	frame_loop_sync(credit->services->frame_loop);
	note_storage(credit);
	if (!failed)
		buffer_consume(&credit->pending, credit->pending_written);
	if (credit->pending.length == 0)
		buffer_finish(&credit->pending);
	if (failed && !credit->is_stopping)
		checkpoint_within(credit, CHECKPOINT_NS);
}

static void decide_and_write(struct credit *credit, struct buffer new_ids);

/* Nothing was written, since the store knows some of the IDs. Their batches are repeats. */
static void decide_again(struct credit *credit, const struct buffer *known_ids)
{
	struct batch *batch;

	TAILQ_FOREACH(batch, &credit->group, link)
		batch_undecide(batch);
	pin_all(credit);
	frame_loop_sync(credit->services->frame_loop);
	if (credit->is_checkpoint)
		checkpoint_within(credit, 0);
	records_load_once_ids(credit->scene, known_ids);
	decide_and_write(credit, (struct buffer){0});
}

static void on_written(void *data, const struct problem *failure, const struct buffer *known_ids)
{
	if (!failure && known_ids->length > 0) {
		decide_again(data, known_ids);
		return;
	}
	end_write(data, failure != NULL);
	finish_group(data, failure);
}

/* The scene as it stands goes first, so that the group's changes are made to that. */
static struct store_write begin_write(struct credit *credit, store_callback done)
{
	struct store_write write = {.done = done, .data = credit};

	take_configured(credit);
	take_ended_usage(credit);
	credit->pending_written = credit->pending.length;
	buffer_append(&write.rows, credit->pending.data, credit->pending.length);
	credit->is_checkpoint = write.mirror_soon =
		credit->checkpoint_ns <= credit->scene->now_ns || credit->pending.length > 0;
	if (write.mirror_soon) {
		records_of_timers(credit->scene, &write.rows);
		records_of_open_usage(credit->scene, &write.rows);
		timers_mark_saved(credit->scene);
		credit->checkpoint_ns = NEVER;
	}
	return write;
}

static void decide_and_write(struct credit *credit, struct buffer new_ids)
{
	struct scene *scene = credit->scene;
	struct store_write write = begin_write(credit, on_written);
	struct batch *batch;

	scene_begin(scene);
	TAILQ_FOREACH(batch, &credit->group, link)
		batch_decide(credit->services, batch, &write.rows);
	scene_rollback(scene);
	once_set_clear(&timers_of(scene)->stored_ids);
	credit->reload_count = credit->services->reload_count;
	credit->references = records_mark(scene);
	if (write.rows.failed)
		memory_check(NULL);

	/* A coin stores the time that has been spent, and the usage must agree with that. */
	if (write.rows.length > 0 && !write.mirror_soon)
		records_of_open_usage(scene, &write.rows);
	if (write.rows.length > 0 || new_ids.length > 0) {
		TAILQ_FOREACH(batch, &credit->group, link)
			batch_pin(scene, batch);
		write.new_ids = new_ids;
		store_write(credit->store, write);
	} else {
		buffer_finish(&write.rows);
		finish_group(credit, NULL);
	}
}

static void start_group(struct credit *credit)
{
	struct buffer keys = {0};
	struct batch *batch;

	for (int i = 0; i < GROUP_MAX && (batch = TAILQ_FIRST(&credit->waiting)); i++) {
		TAILQ_REMOVE(&credit->waiting, batch, link);
		TAILQ_INSERT_TAIL(&credit->group, batch, link);
		batch_list_once_ids(credit->scene, batch, &keys);
		if (batch->is_begun)
			break; /* it may take all the time that a batch has */
	}
	frame_loop_sync(credit->services->frame_loop);
	decide_and_write(credit, keys);
}

static void on_restored(void *data, const struct problem *failure, const struct buffer *rows)
{
	struct credit *credit = data;
	struct restoration *restoration = credit->restoration;

	end_write(credit, failure != NULL);
	if (failure) {
		restoration->problem = *failure;
	} else {
		records_load(credit->scene, rows);
		timers_reconfigure(credit->scene);
		sections_protect(credit->scene, credit->services->settings);
		scene_set_date(credit->scene, scene_date_ns(credit->scene));
		scene_settle(credit->scene);
		frame_loop_invalidate(credit->services->frame_loop);
		pin_all(credit);
	}
	credit->restoration = NULL;
	restoration->is_done = true;
	restoration->done(restoration->data);
}

static void start_restore(struct credit *credit)
{
	frame_loop_sync(credit->services->frame_loop);
	checkpoint_within(credit, 0);

	struct store_write write = begin_write(credit, on_restored);
	write.restore_fd = credit->restoration->fd;
	write.restore_source = credit->restoration->source;
	write.restore_time = (time_t)(scene_date_ns(credit->scene) / NS_PER_SECOND);
	store_write(credit->store, write);
}

int credit_restore(struct credit *credit, struct restoration *restoration, struct problem *problem)
{
	if (credit->restoration)
		return problem_set(problem, -EBUSY, "another restore has not ended");
	credit->restoration = restoration;
	return 0;
}

static void retry_kept(struct credit *credit)
{
	for (struct batch *batch; (batch = TAILQ_FIRST(&credit->kept));) {
		TAILQ_REMOVE(&credit->kept, batch, link);
		enqueue(credit, batch);
	}
}

static bool has_work(const struct credit *credit)
{
	return credit->restoration || !TAILQ_EMPTY(&credit->waiting) ||
	       credit->checkpoint_ns <= credit->scene->now_ns;
}

int64_t credit_tend(struct credit *credit)
{
	enum timers_unsaved unsaved = timers_of(credit->scene)->unsaved;

	if (TAILQ_EMPTY(&credit->group))
		take_configured(credit);
	take_ended_usage(credit);
	if (unsaved != UNSAVED_NOTHING && !credit->is_stopping)
		checkpoint_within(credit, unsaved == UNSAVED_STOP ? 0 : CHECKPOINT_NS);

	int64_t wake_ns = store_tend(credit->store);
	if (store_is_writing(credit->store))
		return NEVER;
	note_storage(credit);
	if (!store_failure(credit->store))
		retry_kept(credit);
	if (credit->restoration)
		start_restore(credit);
	else if (has_work(credit))
		start_group(credit);
	if (store_is_writing(credit->store))
		return NEVER;
	return has_work(credit) ? 0 : MIN(wake_ns, credit->checkpoint_ns);
}

struct credit *credit_create(struct services *services, uv_loop_t *loop)
{
	struct credit *credit = memory_new(sizeof(*credit));

	*credit = (struct credit){services, services->scene, services->store,
				  memory_new(sizeof(uv_check_t)), .checkpoint_ns = NEVER};
	TAILQ_INIT(&credit->waiting);
	TAILQ_INIT(&credit->group);
	TAILQ_INIT(&credit->kept);
	uv_check_init(loop, credit->check);
	credit->check->data = credit;
	note_storage(credit);
	return credit;
}

static void drain(struct credit *credit)
{
	/* If more is due at once, no thread may be at work, and nothing would wake the loop. */
	for (int64_t wake_ns = credit_tend(credit);
	     has_work(credit) || !store_is_idle(credit->store); wake_ns = credit_tend(credit))
		if (wake_ns > credit->scene->now_ns && !store_is_idle(credit->store))
			uv_run(credit->check->loop, UV_RUN_ONCE);
}

void credit_destroy(struct credit *credit)
{
	credit->is_stopping = true;
	store_check_soon(credit->store);
	drain(credit);

	retry_kept(credit);
	frame_loop_sync(credit->services->frame_loop);
	if (credit->checkpoint_ns != NEVER || credit->pending.length > 0 ||
	    timers_of(credit->scene)->unsaved != UNSAVED_NOTHING)
		checkpoint_within(credit, 0);
	drain(credit);

	for (struct batch *batch; (batch = TAILQ_FIRST(&credit->kept));) {
		TAILQ_REMOVE(&credit->kept, batch, link);
		problem_set(&batch->problem, -EIO, "the disk never took it");
		batch_log_failure(batch, "lost");
		batch_destroy(batch);
	}
	buffer_finish(&credit->pending);
	handle_destroy(credit->check);
	free(credit);
}
