#include "daemon/store/records.h"

#include <stdio.h>

#include "daemon/log.h"
#include "daemon/scene/image.h"
#include "daemon/scene/schedule/periods.h"
#include "daemon/scene/timer/saved.h"
#include "daemon/scene/timer/usage.h"
#include "daemon/store/date.h"

static void put_timer(const struct timer *timer, int64_t at_ns, struct buffer *rows)
{
	struct buffer texts = {0};
	struct saved_timer saved = timer_save(timer, at_ns, &texts);

	ROWS_APPEND(rows, ROW_PUT, TABLE_TIMERS, cell_text(saved.name),
		    cell_integer(saved.remaining_ns), cell_integer(saved.duration_ns),
		    cell_text(saved.state), cell_text(saved.options),
		    cell_text(timer->options.icon), cell_text(timer->options.placement.space));
	buffer_finish(&texts);
}

static void put_image(const struct image *image, struct buffer *rows)
{
	size_t size = image_bytes((struct dimensions){image->width, image->height});

	ROWS_APPEND(rows, ROW_PUT, TABLE_IMAGES, cell_text(image->object.name),
		    cell_integer(image->width), cell_integer(image->height),
		    cell_blob(image->rgba, size));
}

static void put_space(const struct space *space, struct buffer *rows)
{
	const char *const *fits = space_option_table.fields[SPACE_OPTION_FIT].choices;
	char fit[16 + LIMIT_NAME_BYTES]; /* and after a blank, any screen that it is fitted to */

	snprintf(fit, sizeof(fit), "%s%s%s", fits[space->fit], *space->screen ? " " : "",
		 space->screen);
	ROWS_APPEND(rows, ROW_PUT, TABLE_SPACES, cell_text(space->object.name),
		    cell_integer(space->size.width), cell_integer(space->size.height),
		    cell_text(fit));
}

static void sweep(struct buffer *rows)
{
	ROWS_APPEND(rows, ROW_SWEEP, TABLE_IMAGES, {0});
	ROWS_APPEND(rows, ROW_SWEEP, TABLE_SPACES, {0});
}

void records_of_timers(const struct scene *scene, struct buffer *rows)
{
	FOR_EACH_OBJECT(const struct object, name, &timers_of(scene)->persistent)
		put_timer(object_table_find(timers_table(scene), name->name), scene->now_ns, rows);
}

static void put_usage(enum table table, const char *timer, const struct usage *usage,
		      int64_t now_ns, struct buffer *rows)
{
	char when[DATE_TEXT_SIZE];

	date_format((time_t)(usage->date_ns / NS_PER_SECOND), when);

	struct cell kind = cell_text(usage->kind == USAGE_RUN ? "run" : "visit");
	struct cell length = cell_integer(usage_length_ns(usage, now_ns));
	if (usage->kind == USAGE_RUN && length.integer == 0)
		return; /* the game never had credit */
	if (table == TABLE_USAGE)
		ROWS_APPEND(rows, ROW_PUT, table, {CELL_NULL}, cell_text(when), cell_text(timer),
			    kind, length, cell_text(usage->tag));
	else
		ROWS_APPEND(rows, ROW_PUT, table, cell_text(timer), cell_text(when), kind, length,
			    cell_text(usage->tag));
}

void records_take_ended_usage(struct scene *scene, struct buffer *rows)
{
	struct buffer *all = &timers_of(scene)->ended_usage;
	struct ended_usage ended;

	for (size_t at = 0; at < all->length; at += sizeof(ended)) {
		memcpy(&ended, all->data + at, sizeof(ended));
		ROWS_APPEND(rows, ROW_DELETE, TABLE_OPEN_USAGE, cell_text(ended.timer));
		put_usage(TABLE_USAGE, ended.timer, &ended.usage, scene->now_ns, rows);
	}
	buffer_finish(all);
}

void records_of_open_usage(const struct scene *scene, struct buffer *rows)
{
	FOR_EACH_OBJECT(const struct timer, timer, timers_table(scene))
		if (timer->usage.kind != USAGE_NONE)
			put_usage(TABLE_OPEN_USAGE, timer->object.name, &timer->usage,
				  scene->now_ns, rows);
}

struct records_mark records_mark(const struct scene *scene)
{
	return (struct records_mark){images_of(scene)->table.last_serial,
				     spaces_of(scene)->table.revision};
}

void records_of_references_since(const struct scene *scene, struct records_mark mark,
				 struct buffer *rows)
{
	const struct images *images = images_of(scene);
	const struct spaces *spaces = spaces_of(scene);

	if (images->table.last_serial != mark.image_serial)
		FOR_EACH_OBJECT(const struct image, image, &images->table)
			if (image->object.serial > mark.image_serial &&
			    references_are_stored(&images->references, image->object.name))
				put_image(image, rows);
	if (spaces->table.revision != mark.space_revision)
		FOR_EACH_OBJECT(const struct space, space, &spaces->table)
			if (references_are_stored(&spaces->references, space->object.name))
				put_space(space, rows);
}

void records_of_references(const struct scene *scene, struct buffer *rows)
{
	records_of_references_since(scene, (struct records_mark){0}, rows);
	sweep(rows);
}

void records_of_taking(const struct taking *taking, const char *source, int64_t date_ns,
		       struct buffer *rows)
{
	char when[DATE_TEXT_SIZE];

	date_format((time_t)(date_ns / NS_PER_SECOND), when);
	ROWS_APPEND(rows, ROW_PUT, TABLE_TAKINGS, {CELL_NULL}, cell_text(when),
		    cell_text(taking->timer), cell_text(taking->kind),
		    cell_integer(taking->change_ns), cell_text(taking->value ? taking->value : ""),
		    cell_text(source), cell_text(taking->once ? taking->once : ""));
}

/* The row has the time that remained at the instant of the change, however late it is made. */
static void put_changed(const struct scene *scene, const char *name, bool with_references,
			struct buffer *rows)
{
	const struct timer *timer = object_table_find(timers_table(scene), name);

	if (!timer || !timer->options.persist) {
		ROWS_APPEND(rows, ROW_DELETE, TABLE_TIMERS, cell_text(name));
		return;
	}
	put_timer(timer, timer->since_ns, rows);
	if (!with_references)
		return;

	const struct image *icon = object_table_find(&images_of(scene)->table, timer->options.icon);
	const struct space *space =
		object_table_find(&spaces_of(scene)->table, timer->options.placement.space);
	if (icon)
		put_image(icon, rows);
	if (space)
		put_space(space, rows);
}

void records_of_changes(const struct scene *scene, const struct journal *journal,
			const char *source, int64_t date_ns, struct buffer *rows)
{
	const struct journal_entry *entry;
	bool changes_references = false;

	STAILQ_FOREACH(entry, journal, link) {
		const struct timer_change *change = &entry->change;
		const struct once *once = &change->once;
		struct taking taking = {journal_entry_taking(entry), change->name,
					journal_entry_change_ns(entry),
					change->is_paid ? once->value : NULL, once->id};

		if (!entry->is_stored)
			continue;
		put_changed(scene, change->name, entry->changes_references, rows);
		changes_references |= entry->changes_references;
		if (once->id)
			ROWS_APPEND(rows, ROW_PUT, TABLE_ONCE, cell_text(change->name),
				    cell_text(once->id), cell_integer(once->time_ns),
				    cell_text(once->value));
		if (taking.kind)
			records_of_taking(&taking, source, date_ns, rows);
	}
	if (changes_references)
		sweep(rows);
}

/* Checks a name and a size as the request that makes such an object would. */
static int read_name_and_size(enum request_id request, const struct cell *cells,
			      struct dimensions *size, struct problem *problem)
{
	const struct field *arguments = request_table[request].arguments;
	struct value value;
	char text[48];

	snprintf(text, sizeof(text), "%lldx%lld", (long long)cells[IMAGES_WIDTH].integer,
		 (long long)cells[IMAGES_HEIGHT].integer);
	if (value_parse(&arguments[0], cells[IMAGES_NAME].bytes, &value, problem) ||
	    value_parse(&arguments[1], text, &value, problem))
		return -EINVAL;
	*size = value.dimensions;
	return 0;
}

static int load_space(struct scene *scene, const struct cell *cells, struct problem *problem)
{
	char text[16 + LIMIT_NAME_BYTES];
	char *screen = text;
	struct dimensions size;
	struct value fit;

	snprintf(text, sizeof(text), "%s", cells[SPACES_FIT].bytes);
	strsep(&screen, " ");
	if (read_name_and_size(REQUEST_SPACE_SET, cells, &size, problem) ||
	    value_parse(&space_option_table.fields[SPACE_OPTION_FIT], text, &fit, problem))
		return -EINVAL;
	return spaces_set(scene, cells[SPACES_NAME].bytes, size, (enum space_fit)fit.choice,
			  screen ?: "", problem);
}

static int load_image(struct scene *scene, const struct cell *cells, struct problem *problem)
{
	struct dimensions size;

	if (read_name_and_size(REQUEST_IMAGE_SET, cells, &size, problem))
		return -EINVAL;

	const struct image *present =
		object_table_find(&images_of(scene)->table, cells[IMAGES_NAME].bytes);
	if (present && present->configured)
		return 0; /* which is named for its pixels */
	if (cells[IMAGES_RGBA].size != image_bytes(size))
		return problem_set(problem, -EINVAL, "its pixels do not match its size");

	/* If it is new, it is there for a timer's sake alone. */
	bool temporary = !present || present->temporary;
	struct image *image = images_set(scene, cells[IMAGES_NAME].bytes, size,
					 (const uint8_t *)cells[IMAGES_RGBA].bytes, problem);
	if (image)
		image->temporary = temporary;
	return image ? 0 : -EINVAL;
}

static int load_timer(struct scene *scene, const struct cell *cells, struct problem *problem)
{
	struct saved_timer saved = {cells[TIMERS_NAME].bytes, cells[TIMERS_REMAINING_NS].integer,
				    cells[TIMERS_DURATION_NS].integer, cells[TIMERS_STATE].bytes,
				    cells[TIMERS_OPTIONS].bytes};

	return timers_load(scene, &saved, problem);
}

void records_load_once_ids(struct scene *scene, const struct buffer *rows)
{
	struct row row;

	for (size_t offset = 0; rows_next(rows, &offset, &row);) {
		const struct cell *time = &row.cells[ONCE_NANOSECONDS];
		struct once once = {row.cells[ONCE_TIMER].bytes, row.cells[ONCE_ID].bytes,
				    time->type == CELL_NULL ? ONCE_ANY_TIME : time->integer,
				    row.cells[ONCE_VALUE].bytes};

		once_set_add(&timers_of(scene)->stored_ids, &once, &scene->undo_log);
	}
}

static int load_period(struct scene *scene, const struct cell *cells, struct problem *problem)
{
	periods_mark(scene, cells[PERIODS_RULE].bytes, cells[PERIODS_PERIOD].bytes,
		     strcmp(cells[PERIODS_STATE].bytes, "open") == 0);
	return 0;
}

void records_of_period(const char *rule, const char *period, bool is_open, struct buffer *rows)
{
	ROWS_APPEND(rows, ROW_PUT, TABLE_PERIODS, cell_text(rule), cell_text(period),
		    cell_text(is_open ? "open" : "done"));
}

void records_load(struct scene *scene, const struct buffer *rows)
{
	static int (*const loaders[TABLE_COUNT])(struct scene *, const struct cell *,
						 struct problem *) = {
		[TABLE_SPACES] = load_space,
		[TABLE_IMAGES] = load_image,
		[TABLE_TIMERS] = load_timer,
		[TABLE_PERIODS] = load_period,
	};
	struct problem problem;
	struct row row;

	for (size_t offset = 0; rows_next(rows, &offset, &row);)
		if (loaders[row.table] && loaders[row.table](scene, row.cells, &problem))
			log_error("storage: '%s' does not return whole: %s", row.cells[0].bytes,
				  problem.message);
}
