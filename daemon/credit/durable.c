#include "daemon/credit/durable.h"

#include "daemon/core/core.h"
#include "daemon/log.h"
#include "daemon/scene/image.h"
#include "daemon/scene/timer/change.h"
#include "daemon/scene/timer/pins.h"
#include "daemon/store/decimal.h"
#include "daemon/store/records.h"

static bool changes_timers(const struct command *command)
{
	const struct request_spec *spec = &request_table[command->id];

	return spec->flags & FLAG_DURABLE && spec->noun == NOUN_TIMER;
}

static const char *name_of(const struct command *command)
{
	return command->values[0].text;
}

static bool is_durable(const struct scene *scene, const struct command *command)
{
	const struct request_spec *spec = &request_table[command->id];
	struct request request;

	if (!(spec->flags & FLAG_DURABLE))
		return false;
	if (spec->noun != NOUN_TIMER)
		return references_are_stored(spec->noun == NOUN_SPACE
						     ? &spaces_of(scene)->references
						     : &images_of(scene)->references,
					     name_of(command));
	command_unpack(command, &request);
	return (command->id == REQUEST_TIMER_ADD &&
		options_get(&request.options, ADD_OPTION_VALUE)) ||
	       timers_would_persist(scene, &request) ||
	       timers_are_pinned(scene, name_of(command)) ||
	       timers_any_persist(scene, name_of(command));
}

bool batch_is_durable(const struct scene *scene, const struct batch *batch)
{
	if (batch->caller.is_draw_client)
		return false;
	FOR_EACH_COMMAND(command, batch)
		if (is_durable(scene, command))
			return true;
	return false;
}

void batch_pin(struct scene *scene, const struct batch *batch)
{
	const struct journal_entry *entry;

	FOR_EACH_COMMAND(command, batch) {
		if (!changes_timers(command))
			continue;
		timers_pin(scene, name_of(command), batch->asked_ns);
		STAILQ_FOREACH(entry, &command->changes, link) {
			timers_pin(scene, entry->change.name, batch->asked_ns);
			if (entry->after_ns >= 0 && !batch->problem.error)
				timers_note_being_stored(scene, entry->change.name);
		}
	}
}

struct once_keys {
	const char *id;
	struct buffer *rows;
};

static int list_key(void *timer, void *data)
{
	const struct once_keys *keys = data;

	ROWS_APPEND(keys->rows, ROW_PUT, TABLE_ONCE, cell_text(((struct object *)timer)->name),
		    cell_text(keys->id));
	return 0;
}

/* Each timer that is persistent, or that an earlier command names, is pinned. */
void batch_list_once_ids(const struct scene *scene, const struct batch *batch, struct buffer *rows)
{
	struct request request;

	FOR_EACH_COMMAND(command, batch) {
		if (command->id != REQUEST_TIMER_ADD)
			continue;
		command_unpack(command, &request);

		const struct value *once = options_get(&request.options, ADD_OPTION_ONCE);
		if (once && *once->text)
			timers_each_pin(scene, name_of(command), list_key,
					&(struct once_keys){once->text, rows});
	}
}

/* The money is in the cash box whatever became of the request, and a button cannot ask again. */
static void record_lost_coins(const struct batch *batch, struct buffer *rows)
{
	struct buffer text = {0};
	struct request request;
	struct decimal decimal;

	FOR_EACH_COMMAND(command, batch) {
		command_unpack(command, &request);

		const struct value *value =
			command->id == REQUEST_TIMER_ADD
				? options_get(&request.options, ADD_OPTION_VALUE)
				: NULL;
		if (!value || decimal_parse(value->text, &decimal, NULL))
			continue;
		decimal_format(decimal, &text);
		records_of_taking(&(struct taking){"add", name_of(command), .value = text.data},
				  batch->caller.source, batch->asked_date_ns, rows);
		buffer_finish(&text);
	}
}

void batch_decide(struct services *services, struct batch *batch, struct buffer *rows)
{
	struct scene *scene = services->scene;
	struct timers *timers = timers_of(scene);
	struct scene_mark mark = scene_mark(scene);
	struct records_mark references = records_mark(scene);

	buffer_append(rows, batch->rows.data, batch->rows.length);
	timers->asked_ns = batch->asked_ns;
	timers->journals_everything = true;
	int error = core_run(services, batch);
	timers->journals_everything = false;
	timers->asked_ns = NEVER;
	if (error) {
		scene_rollback_to(scene, mark);
		if (!batch->caller.connection)
			record_lost_coins(batch, rows);
		return;
	}

	FOR_EACH_COMMAND(command, batch)
		records_of_changes(scene, &command->changes, batch->caller.source,
				   batch->asked_date_ns, rows);
	records_of_references_since(scene, references, rows);
}

void batch_undecide(struct batch *batch)
{
	batch->problem.error = 0;
	buffer_finish(&batch->reply);
	FOR_EACH_COMMAND(command, batch)
		journal_clear(&command->changes);
}

static void log_taking(const struct journal_entry *entry, const char *source)
{
	const struct timer_change *change = &entry->change;
	const char *value = change->is_paid ? change->once.value : "";
	const char *id = change->once.id;
	const char *deed = change->kind == TIMER_CHANGE_CANCEL ? "cancelled"
			   : change->kind == TIMER_CHANGE_SET  ? "changed"
							       : "started";
	double seconds = (double)journal_entry_change_ns(entry) / 1e9;
	double remaining = entry->after_ns < 0 ? 0 : (double)entry->after_ns / 1e9;

	if (change->kind == TIMER_CHANGE_ADD)
		log_up_to(LOG_COINS_PER_MINUTE, LEVEL_INFO,
			  "%s: added %.3f s to '%s'%s%s%s%s%s; %.3f s remain", source, seconds,
			  change->name, *value ? " for " : "", value, id ? " (ID '" : "",
			  id ? id : "", id ? "')" : "", remaining);
	else if (seconds < 0)
		log_up_to(LOG_COINS_PER_MINUTE, LEVEL_WARNING,
			  "%s: %s '%s', which wiped %.3f s of credit", source, deed, change->name,
			  -seconds);
	else
		log_info("%s: %s '%s'; %.3f s remain", source, deed, change->name, remaining);
}

void log_takings(const struct journal *journal, const char *source)
{
	const struct journal_entry *entry;

	STAILQ_FOREACH(entry, journal, link)
		if (journal_entry_taking(entry))
			log_taking(entry, source);
}

/*
 * A command on anything but timers has decided nothing, and was only checked. If it fails now, then
 * what it names has gone since, as it could have just after the batch.
 */
static void apply_command(struct services *services, const struct batch *batch,
			  const struct command *command)
{
	struct scene_mark mark = scene_mark(services->scene);
	const struct journal_entry *entry;

	if (changes_timers(command)) {
		STAILQ_FOREACH(entry, &command->changes, link)
			timer_change_apply(services->scene, &entry->change);
	} else if (core_run_command(services, batch, command)) {
		scene_rollback_to(services->scene, mark);
	}
}

bool batch_apply(struct services *services, const struct batch *batch)
{
	struct timers *timers = timers_of(services->scene);
	const struct journal_entry *entry;
	bool changes_references = false;
	struct cause outer = scene_set_cause(services->scene, caller_cause(&batch->caller));

	scene_begin(services->scene);
	timers->asked_ns = batch->asked_ns;
	FOR_EACH_COMMAND(command, batch)
		apply_command(services, batch, command);
	timers->asked_ns = NEVER;
	STAILQ_FOREACH(entry, &timers->journal, link)
		changes_references |= entry->changes_references;
	log_takings(&timers->journal, batch->caller.source);
	journal_clear(&timers->journal);
	scene_commit(services->scene);
	scene_set_cause(services->scene, outer);
	frame_loop_invalidate(services->frame_loop);
	return changes_references;
}

bool batch_has(const struct batch *batch, enum request_id id)
{
	FOR_EACH_COMMAND(command, batch)
		if (command->id == id)
			return true;
	return false;
}

bool batch_has_only(const struct batch *batch, enum request_id id)
{
	FOR_EACH_COMMAND(command, batch)
		if (command->id != id && request_table[command->id].flags & FLAG_DURABLE)
			return false;
	return true;
}
