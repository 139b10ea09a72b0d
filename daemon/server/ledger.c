#include "daemon/server/ledger.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/scene/image.h"
#include "daemon/scene/timer/timers.h"

#define CHECKPOINT_NS (10 * NS_PER_SECOND)

/* A connection waits for its answer, so only buttons can queue this many behind a hung disk. */
enum {
	WAITING_MAX = 65536
};

struct entry {
	struct entry *next;
	struct batch batch;
	struct connection *connection;
	int64_t asked_ns;
	size_t persistent_count; /* after it, in the trial that was written */
};

static void answer(struct ledger *ledger, struct connection *connection)
{
	struct buffer *reply = &ledger->reply;

	if (connection)
		connection_answer(connection, reply);
	else if (strncmp(reply->data, "error ", 6) == 0)
		log_warning("a button's request failed: %.*s", (int)reply->length - 7,
			    reply->data + 6);
}

static void end_transaction(struct ledger *ledger, int error)
{
	if (error) {
		scene_rollback(ledger->scene);
	} else {
		scene_commit(ledger->scene);
		frame_loop_invalidate(ledger->services->frame_loop);
	}
}

/*
 * Runs a batch to its end, unless it needs the disk, or would overtake a change to the same timer:
 * a resume that finds its timer running may have a pause ahead of it.
 */
static bool settle_now(struct ledger *ledger, const struct batch *batch, bool is_next)
{
	struct scene *scene = ledger->scene;

	scene_begin(scene);
	int error = batch_run(batch, ledger->services, &ledger->scratch, &ledger->reply);
	bool settled = (error || !scene->needs_disk) && (is_next || !scene->meets_pinned);
	if (!settled)
		timers_pin(scene);
	end_transaction(ledger, settled ? error : -EAGAIN);
	return settled;
}

static void pin_to_first(struct ledger *ledger)
{
	if (ledger->first)
		timers_pin_to(ledger->scene, ledger->first->asked_ns);
	else
		timers_unpin(ledger->scene);
}

static void enqueue(struct ledger *ledger, struct batch *batch, struct connection *connection)
{
	struct entry *entry = memory_new(sizeof(*entry));

	entry->batch = *batch;
	entry->connection = connection;
	entry->asked_ns = ledger->scene->now_ns;
	*batch = (struct batch){0};
	*(ledger->first ? &ledger->last->next : &ledger->first) = entry;
	ledger->last = entry;
	ledger->waiting++;
	ledger->queued_bytes += entry->batch.bytes;
	pin_to_first(ledger);
}

static void answer_first(struct ledger *ledger)
{
	struct entry *entry = ledger->first;

	ledger->first = entry->next;
	ledger->waiting--;
	ledger->queued_bytes -= entry->batch.bytes;
	pin_to_first(ledger);
	answer(ledger, entry->connection);
	batch_finish(&entry->batch);
	free(entry);
}

void ledger_apply(struct ledger *ledger, struct batch *batch, struct connection *connection)
{
	if (settle_now(ledger, batch, !ledger->first))
		answer(ledger, connection);
	else if (connection || ledger->waiting < WAITING_MAX)
		enqueue(ledger, batch, connection);
	else
		log_error("storage: a button's request is lost, because the disk does not answer");
}

/* Images and spaces are not pinned, so a change to them during a write is looked for. */
static uint64_t props_revision(const struct scene *scene)
{
	return images_of(scene)->table.revision + spaces_of(scene)->table.revision;
}

/* Others went on during the write. If that has changed the outcome, it takes a new trial. */
static bool make_first(struct ledger *ledger)
{
	struct scene *scene = ledger->scene;

	scene_begin(scene);
	bool as_tried = batch_run(&ledger->first->batch, ledger->services, &ledger->scratch,
				  &ledger->reply) == 0 &&
			timers_count_persistent(scene) == ledger->first->persistent_count;
	end_transaction(ledger, as_tried ? 0 : -EAGAIN);
	return as_tried;
}

static void on_written(void *data, const struct problem *failure)
{
	struct ledger *ledger = data;

	frame_loop_sync(ledger->services->frame_loop);
	ledger->rewrite = failure ? store_is_in_doubt(ledger->services->store)
				  : props_revision(ledger->scene) != ledger->props_revision;
	for (; ledger->writing > 0 && (failure || make_first(ledger)); ledger->writing--) {
		if (failure)
			reply_error(&ledger->reply, failure);
		answer_first(ledger);
	}
	ledger->rewrite |= ledger->writing > 0;
	ledger->writing = 0;
	if (!failure)
		ledger->checkpoint_ns = 0;
	frame_loop_sync(ledger->services->frame_loop);
}

/* One that fails in company is left for a trial of its own, where the answer is final. */
static void write_entries(struct ledger *ledger)
{
	struct scene *scene = ledger->scene;

	scene_begin(scene);
	for (struct entry *entry = ledger->first; entry; entry = entry->next) {
		struct scene_mark mark = scene_mark(scene);
		timers_pin_to(scene, entry->asked_ns);
		if (batch_run(&entry->batch, ledger->services, &ledger->scratch, &ledger->reply) !=
		    0) {
			scene_rollback_to(scene, mark);
			break;
		}
		entry->persistent_count = timers_count_persistent(scene);
		ledger->writing++;
	}
	timers_pin(scene);
	store_save(ledger->services->store, scene, on_written, ledger);
	scene_rollback(scene);
	pin_to_first(ledger);
	ledger->props_revision = props_revision(scene);
}

static void on_checkpoint(void *data, const struct problem *failure)
{
	struct ledger *ledger = data;

	if (failure)
		ledger->checkpoint_ns = ledger->scene->now_ns + CHECKPOINT_NS;
}

static void write_checkpoint(struct ledger *ledger)
{

	frame_loop_sync(ledger->services->frame_loop);
	ledger->rewrite = false;
	ledger->checkpoint_ns = 0;
	timers_forget_drift(ledger->scene);
	store_save(ledger->services->store, ledger->scene, on_checkpoint, ledger);
}

static bool checkpoint_is_due(struct ledger *ledger)
{
	struct scene *scene = ledger->scene;

	if (ledger->checkpoint_ns == 0 && timers_drift(scene) != DRIFT_NONE)
		ledger->checkpoint_ns = scene->now_ns + CHECKPOINT_NS;
	return ledger->rewrite || timers_drift(scene) == DRIFT_EXPIRY ||
	       (ledger->checkpoint_ns != 0 && ledger->checkpoint_ns <= scene->now_ns);
}

int64_t ledger_tend(struct ledger *ledger)
{
	struct store *store = ledger->services->store;

	if (store_is_saving(store))
		return NEVER;
	if (ledger->first)
		frame_loop_sync(ledger->services->frame_loop);
	while (ledger->first && settle_now(ledger, &ledger->first->batch, true))
		answer_first(ledger);

	if (ledger->first)
		write_entries(ledger);
	else if (checkpoint_is_due(ledger))
		write_checkpoint(ledger);
	return store_is_saving(store) || ledger->checkpoint_ns == 0 ? NEVER : ledger->checkpoint_ns;
}

void ledger_finish(struct ledger *ledger, uv_loop_t *loop)
{

	for (ledger_tend(ledger); store_is_saving(ledger->services->store); ledger_tend(ledger))
		uv_run(loop, UV_RUN_ONCE);
	if (ledger->checkpoint_ns != 0)
		write_checkpoint(ledger);
	while (store_is_saving(ledger->services->store))
		uv_run(loop, UV_RUN_ONCE);
	buffer_finish(&ledger->reply);
	parsed_line_finish(&ledger->scratch);
}
