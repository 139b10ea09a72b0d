#include "daemon/server/ledger.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/scene/timer/timers.h"
#include "daemon/server/server-private.h"

#define CHECKPOINT_NS (10 * NS_PER_SECOND)

/* A connection waits for its answer, so only buttons can queue this many behind a hung disk. */
enum {
	WAITING_MAX = 65536
};

struct entry {
	struct entry *next;
	struct script script;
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
		scene_rollback(ledger->server->scene);
	} else {
		scene_commit(ledger->server->scene);
		frame_loop_invalidate(ledger->server->frame_loop);
	}
}

/*
 * Runs a script to its end, unless it needs the disk, or would overtake a change to the same timer:
 * a resume that finds its timer running may have a pause ahead of it.
 */
static bool settle_now(struct ledger *ledger, const struct script *script, bool is_next)
{
	struct scene *scene = ledger->server->scene;

	scene_begin(scene);
	int error = script_run(script, ledger->server, &ledger->reply);
	bool settled = (error || !scene->needs_disk) && (is_next || !scene->meets_pinned);
	if (!settled)
		timers_pin(scene);
	end_transaction(ledger, settled ? error : -EAGAIN);
	return settled;
}

static void pin_to_first(struct ledger *ledger)
{
	if (ledger->first)
		timers_pin_to(ledger->server->scene, ledger->first->asked_ns);
	else
		timers_unpin(ledger->server->scene);
}

static void enqueue(struct ledger *ledger, struct script *script, struct connection *connection)
{
	struct entry *entry = memory_new(sizeof(*entry));

	entry->script = *script;
	entry->connection = connection;
	entry->asked_ns = ledger->server->scene->now_ns;
	*script = (struct script){0};
	*(ledger->first ? &ledger->last->next : &ledger->first) = entry;
	ledger->last = entry;
	ledger->waiting++;
	ledger->server->queued_bytes += entry->script.bytes;
	pin_to_first(ledger);
}

static void answer_first(struct ledger *ledger)
{
	struct entry *entry = ledger->first;

	ledger->first = entry->next;
	ledger->waiting--;
	ledger->server->queued_bytes -= entry->script.bytes;
	pin_to_first(ledger);
	answer(ledger, entry->connection);
	script_finish(&entry->script);
	free(entry);
}

void ledger_apply(struct ledger *ledger, struct script *script, struct connection *connection)
{
	if (settle_now(ledger, script, !ledger->first))
		answer(ledger, connection);
	else if (connection || ledger->waiting < WAITING_MAX)
		enqueue(ledger, script, connection);
	else
		log_error("storage: a button's request is lost, because the disk does not answer");
}

/* Images and spaces are not pinned, so a change to them during a write is looked for. */
static uint64_t props_revision(const struct scene *scene)
{
	return scene->images.revision + scene->spaces.revision;
}

/* Others went on during the write. If that has changed the outcome, it takes a new trial. */
static bool make_first(struct ledger *ledger)
{
	struct scene *scene = ledger->server->scene;

	scene_begin(scene);
	bool as_tried = script_run(&ledger->first->script, ledger->server, &ledger->reply) == 0 &&
			timers_persistent(scene)->count == ledger->first->persistent_count;
	end_transaction(ledger, as_tried ? 0 : -EAGAIN);
	return as_tried;
}

static void on_written(void *data, const struct problem *failure)
{
	struct ledger *ledger = data;
	struct server *server = ledger->server;

	frame_loop_sync(server->frame_loop);
	ledger->rewrite = failure ? store_is_in_doubt(server->store)
				  : props_revision(server->scene) != ledger->props_revision;
	for (; ledger->writing > 0 && (failure || make_first(ledger)); ledger->writing--) {
		if (failure)
			reply_error(&ledger->reply, failure);
		answer_first(ledger);
	}
	ledger->rewrite |= ledger->writing > 0;
	ledger->writing = 0;
	if (!failure)
		ledger->checkpoint_ns = 0;
	frame_loop_sync(server->frame_loop);
}

/* One that fails in company is left for a trial of its own, where the answer is final. */
static void write_entries(struct ledger *ledger)
{
	struct server *server = ledger->server;
	struct scene *scene = server->scene;

	scene_begin(scene);
	for (struct entry *entry = ledger->first; entry; entry = entry->next) {
		struct scene_mark mark = scene_mark(scene);
		timers_pin_to(scene, entry->asked_ns);
		if (script_run(&entry->script, server, &ledger->reply) != 0) {
			scene_rollback_to(scene, mark);
			break;
		}
		entry->persistent_count = timers_persistent(scene)->count;
		ledger->writing++;
	}
	timers_pin(scene);
	store_save(server->store, scene, on_written, ledger);
	scene_rollback(scene);
	pin_to_first(ledger);
	ledger->props_revision = props_revision(scene);
}

static void on_checkpoint(void *data, const struct problem *failure)
{
	struct ledger *ledger = data;

	if (failure)
		ledger->checkpoint_ns = ledger->server->scene->now_ns + CHECKPOINT_NS;
}

static void write_checkpoint(struct ledger *ledger)
{
	struct server *server = ledger->server;

	frame_loop_sync(server->frame_loop);
	ledger->rewrite = false;
	ledger->checkpoint_ns = 0;
	timers_forget_drift(server->scene);
	store_save(server->store, server->scene, on_checkpoint, ledger);
}

static bool checkpoint_is_due(struct ledger *ledger)
{
	struct scene *scene = ledger->server->scene;

	if (ledger->checkpoint_ns == 0 && timers_drift(scene) != DRIFT_NONE)
		ledger->checkpoint_ns = scene->now_ns + CHECKPOINT_NS;
	return ledger->rewrite || timers_drift(scene) == DRIFT_EXPIRY ||
	       (ledger->checkpoint_ns != 0 && ledger->checkpoint_ns <= scene->now_ns);
}

int64_t ledger_tend(struct ledger *ledger)
{
	struct store *store = ledger->server->store;

	if (store_is_saving(store))
		return NEVER;
	if (ledger->first)
		frame_loop_sync(ledger->server->frame_loop);
	while (ledger->first && settle_now(ledger, &ledger->first->script, true))
		answer_first(ledger);

	if (ledger->first)
		write_entries(ledger);
	else if (checkpoint_is_due(ledger))
		write_checkpoint(ledger);
	return store_is_saving(store) || ledger->checkpoint_ns == 0 ? NEVER : ledger->checkpoint_ns;
}

void ledger_finish(struct ledger *ledger)
{
	struct server *server = ledger->server;

	for (ledger_tend(ledger); store_is_saving(server->store); ledger_tend(ledger))
		uv_run(server->loop, UV_RUN_ONCE);
	if (ledger->checkpoint_ns != 0)
		write_checkpoint(ledger);
	while (store_is_saving(server->store))
		uv_run(server->loop, UV_RUN_ONCE);
	buffer_finish(&ledger->reply);
}
