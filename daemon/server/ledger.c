#include "daemon/server/ledger.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/scene/timer/edit.h"
#include "daemon/scene/timer/pins.h"
#include "daemon/server/audit.h"
#include "daemon/store/records.h"

#define CHECKPOINT_NS (10 * NS_PER_SECOND)
#define RETRY_NS (2 * NS_PER_SECOND)

/* A connection waits for its answer, so only buttons can queue this many behind a bad disk. */
enum {
	ENTRIES_MAX = 65536
};

/* What one run of a batch has done that must be stored. */
struct change {
	struct buffer rows;
	struct buffer takings;
	size_t taking_count;
	bool only_pauses;
	bool has_coin;
};

enum stage {
	STAGE_BLOCKED, /* behind another on one of its timers */
	STAGE_TRIED,   /* its change is to be written */
	STAGE_MADE,    /* otherwise than it was written; the correction is to be written */
};

struct entry {
	TAILQ_ENTRY(entry) link;
	struct batch batch;
	struct connection *connection;
	int64_t asked_ns;
	time_t time;
	enum stage stage;
	bool writing;
	bool was_kept;
	bool gave_way;
	struct buffer
		names; /* each with its NUL: what it names while blocked, then what it changes */
	struct change change;
	struct buffer reply; /* once it is made */
};

void ledger_init(struct ledger *ledger, struct services *services)
{
	*ledger = (struct ledger){.services = services, .scene = services->frame_loop->scene};
	TAILQ_INIT(&ledger->queue);
	TAILQ_INIT(&ledger->kept);
	ledger->retry_ns = ledger->checkpoint_ns = NEVER;
	if (!services->frame_loop->manual)
		timers_forgive_stalls(ledger->scene);
}

static void append(struct buffer *buffer, const void *bytes, size_t size)
{
	buffer_append(buffer, bytes, size);
	if (buffer->failed)
		memory_check(NULL);
}

static bool is_same(const struct buffer *a, const struct buffer *b)
{
	return a->length == b->length &&
	       (a->length == 0 || memcmp(a->data, b->data, a->length) == 0);
}

static void change_finish(struct change *change)
{
	buffer_finish(&change->rows);
	buffer_finish(&change->takings);
	*change = (struct change){0};
}

static void entry_finish(struct entry *entry)
{
	batch_finish(&entry->batch);
	buffer_finish(&entry->names);
	change_finish(&entry->change);
	buffer_finish(&entry->reply);
}

static void entry_destroy(struct ledger *ledger, struct entries *list, struct entry *entry)
{
	TAILQ_REMOVE(list, entry, link);
	ledger->entry_count--;
	ledger->queued_bytes -= entry->batch.bytes;
	entry_finish(entry);
	free(entry);
}

static void answer(struct ledger *ledger, struct entry *entry, struct buffer *reply)
{
	audit_reply(&entry->batch, &ledger->scratch, reply, entry->connection != NULL);
	if (entry->connection)
		connection_answer(entry->connection, reply);
}

static void checkpoint_within(struct ledger *ledger, int64_t wait_ns)
{
	if (ledger->scene->now_ns + wait_ns < ledger->checkpoint_ns)
		ledger->checkpoint_ns = ledger->scene->now_ns + wait_ns;
}

/* The configuration changes timers at once: nobody waits to hear of it, and a restart does it
 * again. */
static void take_configured(struct ledger *ledger)
{
	struct journal *journal = timers_journal(ledger->scene);

	if (journal->touched.count == 0)
		return;
	records_of_takings(ledger->scene, "config", time(NULL), &ledger->owed.takings);
	audit_takings(journal, "config");
	journal_clear(journal);
	ledger->owed.everything = true;
	checkpoint_within(ledger, 0);
}

/* Runs the batch, and leaves its transaction open. */
static int run(struct ledger *ledger, const struct entry *entry, struct change *change)
{
	struct scene *scene = ledger->scene;
	const struct journal *journal = timers_journal(scene);
	struct records_mark mark = records_mark(scene);
	struct taking taking;

	take_configured(ledger);
	scene_begin(scene);
	timers_count_from(scene, entry->asked_ns);
	int error = batch_run(&entry->batch, ledger->services, &ledger->scratch, &ledger->reply);
	timers_count_from(scene, NEVER);
	if (error || !scene->needs_disk)
		return error;

	struct records_mark after = records_mark(scene);
	records_of_change(scene, mark, &change->rows);
	change->taking_count = records_of_takings(scene, entry->batch.caller.source, entry->time,
						  &change->takings);
	change->only_pauses = memcmp(&mark, &after, sizeof(mark)) == 0;
	FOR_EACH_OBJECT(const struct journal_entry, touched, &journal->touched)
		change->only_pauses &= touched->only_paused;
	for (size_t offset = 0; journal_next(journal, &offset, &taking);)
		change->has_coin |= taking.kind == TAKING_ADD;
	return 0;
}

static void end_run(struct ledger *ledger, const struct entry *entry, int error)
{
	struct journal *journal = timers_journal(ledger->scene);

	if (error) {
		scene_rollback(ledger->scene);
		return;
	}
	scene_commit(ledger->scene);
	audit_takings(journal, entry->batch.caller.source);
	journal_clear(journal);
	frame_loop_invalidate(ledger->services->frame_loop);
}

/* The first run. Unless it needs the disk, that is the only one: it is answered, and true returned.
 */
static bool try_entry(struct ledger *ledger, struct entry *entry)
{
	int error = run(ledger, entry, &entry->change);

	if (error || !ledger->scene->needs_disk) {
		end_run(ledger, entry, error);
		entry->gave_way = error == BATCH_GAVE_WAY && entry->batch.may_retry;
		if (!entry->gave_way)
			answer(ledger, entry, &ledger->reply);
		return true;
	}
	entry->stage = STAGE_TRIED;
	buffer_truncate(&entry->names, 0);
	FOR_EACH_OBJECT(const struct object, touched, &timers_journal(ledger->scene)->touched)
		append(&entry->names, touched->name, strlen(touched->name) + 1);
	scene_rollback(ledger->scene);
	return false;
}

static void note_timer_name(struct parsed_line *line, void *names)
{
	if (strncmp(line->request.spec->name, "timer ", strlen("timer ")) != 0 ||
	    parsed_line_parse(line, NULL))
		return;

	const char *name = line->request.arguments[0].text;
	if (line->request.argument_count > 0)
		append(names, name, strlen(name) + 1);
}

static bool is_blocked(const struct ledger *ledger, const struct entry *entry)
{
	const struct buffer *names = &entry->names;

	for (size_t at = 0; at < names->length; at += strlen(names->data + at) + 1)
		if (timers_are_pinned(ledger->scene, names->data + at))
			return true;
	return false;
}

static void pin(struct ledger *ledger, const struct entry *entry)
{
	const struct buffer *names = &entry->names;

	for (size_t at = 0; at < names->length; at += strlen(names->data + at) + 1)
		if (entry->stage == STAGE_BLOCKED)
			timers_pin_persistent(ledger->scene, names->data + at, entry->asked_ns);
		else
			timers_pin(ledger->scene, names->data + at, entry->asked_ns);
}

/* Takes an entry that has just arrived as far as it can go. Returns true if it is answered. */
static bool admit(struct ledger *ledger, struct entry *entry)
{
	entry->asked_ns = ledger->scene->now_ns;
	entry->stage = STAGE_BLOCKED;
	if (!TAILQ_EMPTY(&ledger->queue))
		batch_each_line(&entry->batch, &ledger->scratch, note_timer_name, &entry->names);
	return !is_blocked(ledger, entry) && try_entry(ledger, entry);
}

bool ledger_apply(struct ledger *ledger, struct batch *batch, struct connection *connection)
{
	struct entry entry = {.batch = *batch, .connection = connection, .time = time(NULL)};

	*batch = (struct batch){0};
	if (admit(ledger, &entry)) {
		if (entry.gave_way) {
			*batch = entry.batch;
			entry.batch = (struct batch){0};
		}
		entry_finish(&entry);
	} else if (connection || ledger->entry_count < ENTRIES_MAX) {
		struct entry *queued = memory_copy(&entry, sizeof(entry));

		queued->batch.asker = NULL; /* there is nobody to try it again */
		TAILQ_INSERT_TAIL(&ledger->queue, queued, link);
		ledger->entry_count++;
		ledger->queued_bytes += entry.batch.bytes;
		pin(ledger, queued);
	} else {
		log_error("%s: a request is lost, because too many wait for the disk",
			  entry.batch.caller.source);
		entry_finish(&entry);
	}
	parsed_line_shrink(&ledger->scratch);
	return !entry.gave_way;
}

bool ledger_has_others(const struct ledger *ledger, const struct connection *connection)
{
	const struct entry *entry;

	TAILQ_FOREACH(entry, &ledger->queue, link)
	if (entry->connection != connection)
		return true;
	return false;
}

/* After some have left the queue, the first to wait for each timer has its turn. */
static void move_up(struct ledger *ledger)
{
	timers_unpin_all(ledger->scene);
	for (struct entry *entry = TAILQ_FIRST(&ledger->queue), *next; entry; entry = next) {
		next = TAILQ_NEXT(entry, link);
		if (entry->stage == STAGE_BLOCKED && !is_blocked(ledger, entry) &&
		    try_entry(ledger, entry))
			entry_destroy(ledger, &ledger->queue, entry);
		else
			pin(ledger, entry);
	}
}

/* The second run, of an entry whose takings were given the ids from `first_id` on. */
static void make(struct ledger *ledger, struct entry *entry, int64_t first_id)
{
	const struct change *written = &entry->change;
	struct change made = {0};

	end_run(ledger, entry, run(ledger, entry, &made));
	if (!is_same(&made.takings, &written->takings)) {
		for (size_t i = 0; i < written->taking_count; i++)
			ROWS_APPEND(&ledger->owed.takings, ROW_DELETE, TABLE_TAKINGS,
				    cell_integer(first_id + (int64_t)i));
		append(&ledger->owed.takings, made.takings.data, made.takings.length);
	}
	if (is_same(&made.takings, &written->takings) && is_same(&made.rows, &written->rows)) {
		answer(ledger, entry, &ledger->reply);
		entry_destroy(ledger, &ledger->queue, entry);
	} else {
		ledger->owed.everything = true;
		entry->stage = STAGE_MADE;
		change_finish(&entry->change);
		append(&entry->reply, ledger->reply.data, ledger->reply.length);
	}
	change_finish(&made);
}

static void mark_unstored(struct buffer *reply)
{
	if (strncmp(reply->data, "error ", strlen("error ")) == 0)
		return;
	buffer_truncate(reply, reply->length - 1);
	append(reply, " stored=no\n", strlen(" stored=no\n"));
}

/* Credit must stop when the game does, whatever the disk says. */
static void pause_unstored(struct ledger *ledger, struct entry *entry)
{
	struct change made = {0};

	end_run(ledger, entry, run(ledger, entry, &made));
	change_finish(&made);
	mark_unstored(&ledger->reply);
	checkpoint_within(ledger, CHECKPOINT_NS);
}

/* The player has paid, and a button cannot ask again. Each later try is a request of its own. */
static void keep(struct ledger *ledger, struct entry *entry, const struct problem *failure)
{
	TAILQ_REMOVE(&ledger->queue, entry, link);
	if (entry->was_kept) {
		TAILQ_INSERT_HEAD(&ledger->kept, entry, link);
	} else {
		TAILQ_INSERT_TAIL(&ledger->kept, entry, link);
		audit_kept(&entry->batch, &ledger->scratch, failure);
	}
	entry->was_kept = true;
	buffer_truncate(&entry->names, 0);
	change_finish(&entry->change);
}

static void refuse(struct ledger *ledger, struct entry *entry, const struct problem *failure)
{
	if (!entry->connection && entry->change.has_coin) {
		keep(ledger, entry, failure);
		return;
	}
	if (entry->change.only_pauses)
		pause_unstored(ledger, entry);
	else
		reply_error(&ledger->reply, failure);
	answer(ledger, entry, &ledger->reply);
	entry_destroy(ledger, &ledger->queue, entry);
}

static void owe_again(struct ledger *ledger)
{
	struct debt *paying = &ledger->paying;

	append(&paying->takings, ledger->owed.takings.data, ledger->owed.takings.length);
	buffer_finish(&ledger->owed.takings);
	ledger->owed =
		(struct debt){ledger->owed.everything || paying->everything, paying->takings};
	*paying = (struct debt){0};
	if (ledger->checkpointing && !ledger->stopping)
		checkpoint_within(ledger, CHECKPOINT_NS);
}

/* The entries' takings were the last rows to be given ids. */
static int64_t first_written_id(const struct ledger *ledger)
{
	int64_t id = store_last_taking(ledger->services->store) + 1;
	const struct entry *entry;

	TAILQ_FOREACH(entry, &ledger->queue, link)
	id -= entry->writing ? (int64_t)entry->change.taking_count : 0;
	return id;
}

static void on_written(void *data, const struct problem *failure, const struct buffer *rows)
{
	struct ledger *ledger = data;
	int64_t id = first_written_id(ledger);

	frame_loop_sync(ledger->services->frame_loop);
	if (failure)
		owe_again(ledger);
	else if (!TAILQ_EMPTY(&ledger->kept))
		ledger->retry_ns = ledger->scene->now_ns;
	buffer_finish(&ledger->paying.takings);
	if (failure && failure->error == -ESTALE)
		checkpoint_within(ledger, 0);

	for (struct entry *entry = TAILQ_FIRST(&ledger->queue), *next; entry; entry = next) {
		bool is_decided = entry->writing && !(failure && failure->error == -ESTALE);
		int64_t first_id = id;

		next = TAILQ_NEXT(entry, link);
		entry->writing = false;
		if (!is_decided)
			continue;
		id += (int64_t)entry->change.taking_count;
		if (entry->stage == STAGE_MADE) {
			if (failure)
				mark_unstored(&entry->reply);
			answer(ledger, entry, &entry->reply);
			entry_destroy(ledger, &ledger->queue, entry);
		} else if (failure) {
			refuse(ledger, entry, failure);
		} else {
			make(ledger, entry, first_id);
		}
	}
	move_up(ledger);
	frame_loop_sync(ledger->services->frame_loop);
}

/* The scene as it stands goes first, so that the entries' changes are made to that. */
static void start_write(struct ledger *ledger)
{
	struct store *store = ledger->services->store;
	struct scene *scene = ledger->scene;
	struct store_write write = {
		.done = on_written,
		.data = ledger,
	};
	struct entry *entry;

	ledger->checkpointing = ledger->owed.everything || ledger->checkpoint_ns <= scene->now_ns;
	write.mirror_soon = ledger->checkpointing;
	if (ledger->owed.everything)
		records_of_everything(scene, &write.rows);
	else if (ledger->checkpointing)
		records_of_timers(scene, &write.rows);
	if (ledger->checkpointing) {
		ledger->checkpoint_ns = NEVER;
		timers_forget_drift(scene);
	}
	ledger->paying = ledger->owed;
	ledger->owed = (struct debt){0};
	append(&write.rows, ledger->paying.takings.data, ledger->paying.takings.length);

	TAILQ_FOREACH(entry, &ledger->queue, link)
	{
		entry->writing = entry->stage != STAGE_BLOCKED;
		append(&write.rows, entry->change.rows.data, entry->change.rows.length);
		append(&write.rows, entry->change.takings.data, entry->change.takings.length);
	}
	if (write.rows.length > 0 || !TAILQ_EMPTY(&ledger->queue)) {
		store_write(store, write);
		return;
	}
	buffer_finish(&write.rows);
	buffer_finish(&ledger->paying.takings);
}

/* One at a time: each write that succeeds brings on the next. */
static void retry_kept(struct ledger *ledger)
{
	ledger->retry_ns = NEVER;
	for (struct entry *entry; (entry = TAILQ_FIRST(&ledger->kept));) {
		if (!admit(ledger, entry)) {
			TAILQ_REMOVE(&ledger->kept, entry, link);
			TAILQ_INSERT_TAIL(&ledger->queue, entry, link);
			pin(ledger, entry);
			return;
		}
		entry_destroy(ledger, &ledger->kept, entry);
	}
}

static int64_t earlier(int64_t a_ns, int64_t b_ns)
{
	return a_ns < b_ns ? a_ns : b_ns;
}

/* The first in the queue is never blocked, so a queue always has something to write. */
int64_t ledger_tend(struct ledger *ledger)
{
	struct store *store = ledger->services->store;
	struct scene *scene = ledger->scene;

	take_configured(ledger);
	if (timers_drift(scene) != DRIFT_NONE && !ledger->stopping)
		checkpoint_within(ledger, timers_drift(scene) == DRIFT_STOP ? 0 : CHECKPOINT_NS);

	int64_t wake_ns = store_tend(store);
	if (store_is_writing(store))
		return NEVER;
	if (ledger->retry_ns <= scene->now_ns)
		retry_kept(ledger);
	else if (ledger->retry_ns == NEVER && !TAILQ_EMPTY(&ledger->kept) && !ledger->stopping)
		ledger->retry_ns = scene->now_ns + RETRY_NS;
	if (!TAILQ_EMPTY(&ledger->queue) || ledger->checkpoint_ns <= scene->now_ns)
		start_write(ledger);
	return store_is_writing(store)
		       ? NEVER
		       : earlier(wake_ns, earlier(ledger->retry_ns, ledger->checkpoint_ns));
}

static void drain(struct ledger *ledger, uv_loop_t *loop)
{
	for (ledger_tend(ledger); !store_is_idle(ledger->services->store); ledger_tend(ledger))
		uv_run(loop, UV_RUN_ONCE);
}

void ledger_finish(struct ledger *ledger, uv_loop_t *loop)
{
	ledger->stopping = true;
	ledger->retry_ns = 0;
	store_check_soon(ledger->services->store);
	drain(ledger, loop);

	frame_loop_sync(ledger->services->frame_loop);
	if (ledger->checkpoint_ns != NEVER || timers_drift(ledger->scene) != DRIFT_NONE ||
	    ledger->owed.everything)
		checkpoint_within(ledger, 0);
	drain(ledger, loop);

	for (struct entry *entry; (entry = TAILQ_FIRST(&ledger->kept));) {
		audit_lost(&entry->batch, &ledger->scratch);
		entry_destroy(ledger, &ledger->kept, entry);
	}
	buffer_finish(&ledger->owed.takings);
	buffer_finish(&ledger->reply);
	parsed_line_finish(&ledger->scratch);
}
