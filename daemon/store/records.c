#include "daemon/store/records.h"

#include <stdio.h>
#include <stdlib.h>

#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/scene/image.h"
#include "daemon/scene/timer/edit.h"
#include "daemon/scene/timer/once.h"
#include "daemon/store/date.h"
#include "protocol/field.h"
#include "protocol/request.h"

/* The fields of a timer's `state`. */
enum {
	READY,
	PAUSED,
	ARMED,
	EXPIRED,
	WARNED,
	GAUGE,
	STYLE,
	INHERITED
};

static const struct field state_fields[] = {
	[READY] = {.name = "ready", .type = VALUE_INTEGER, .max = 1e6},
	[PAUSED] = {.name = "paused", .type = VALUE_BOOLEAN},
	[ARMED] = {.name = "armed", .type = VALUE_BOOLEAN},
	[EXPIRED] = {.name = "expired", .type = VALUE_BOOLEAN},
	[WARNED] = {.name = "warned", .type = VALUE_BOOLEAN},
	[GAUGE] = {.name = "gauge", .type = VALUE_NUMBER, .max = 1},
	[STYLE] = {.name = "style", .type = VALUE_NAME},
	[INHERITED] = {.name = "inherited", .type = VALUE_TEXT, .max = LIMIT_LINE_BYTES},
};

static const struct option_table state_table = {state_fields, ARRAY_LENGTH(state_fields)};

static void format_state(const struct timer *timer, struct buffer *fields)
{
	const char *separator = " inherited=";

	field_integer(fields, "ready", timer->charges);
	field_boolean(fields, "paused", timer->paused);
	field_boolean(fields, "armed", timer->armed);
	field_boolean(fields, "expired", timer->expired);
	field_boolean(fields, "warned", timer->warned);
	if (timer->gauge)
		field_number(fields, "gauge", timer->gauge_progress);
	if (*timer->options.style)
		field_text(fields, "style", timer->options.style);
	for (size_t i = 0; i < TIMER_OPTION_COUNT; i++) {
		if (!option_set_has(timer->options.inherited, i))
			continue;
		buffer_append_text(fields, separator);
		buffer_append_text(fields, timer_option_table.fields[i].name);
		separator = ",";
	}
}

/* Each field has a space before it, and there is always one. */
static struct cell cell_fields(const struct buffer *fields)
{
	return cell_text((char *)memory_check(fields->failed ? NULL : fields->data) + 1);
}

static void put_timer(const struct timer *timer, int64_t at_ns, struct buffer *rows)
{
	struct buffer state = {0};
	struct buffer options = {0};

	format_state(timer, &state);
	timer_options_format(&timer->options, &options);
	ROWS_APPEND(rows, ROW_PUT, TABLE_TIMERS, cell_text(timer->object.name),
		    cell_integer(timer_remaining_ns(timer, at_ns)),
		    cell_integer(timer->duration_ns), cell_fields(&state), cell_fields(&options),
		    cell_text(timer->options.icon), cell_text(timer->options.placement.space));
	buffer_finish(&state);
	buffer_finish(&options);
}

static void put_once_ids(const struct timer *timer, int64_t first, struct buffer *rows)
{
	int64_t count = once_list_count(timer->once);

	if (first < count - LIMIT_ONCE_IDS)
		first = count - LIMIT_ONCE_IDS;
	for (int64_t number = first; number < count; number++) {
		const char *id = once_list_get(timer->once, number);

		if (id)
			ROWS_APPEND(rows, ROW_PUT, TABLE_ONCE, cell_text(timer->object.name),
				    cell_text(id));
	}
}

static void put_image(const struct image *image, struct buffer *rows)
{
	size_t size = image_bytes((struct dimensions){image->width, image->height});

	ROWS_APPEND(rows, ROW_PUT, TABLE_IMAGES, cell_text(image->object.name),
		    cell_integer(image->width), cell_integer(image->height),
		    cell_blob(image->rgba, size));
}

static void put_spaces(const struct scene *scene, struct buffer *rows)
{
	const struct spaces *spaces = spaces_of(scene);
	const char *const *fits = space_option_table.fields[SPACE_OPTION_FIT].choices;

	FOR_EACH_OBJECT(const struct space, space, &spaces->table)
		if (references_are_stored(&spaces->references, space->object.name))
			ROWS_APPEND(rows, ROW_PUT, TABLE_SPACES, cell_text(space->object.name),
				    cell_integer(space->size.width),
				    cell_integer(space->size.height), cell_text(fits[space->fit]));
}

void records_of_timers(const struct scene *scene, struct buffer *rows)
{
	FOR_EACH_OBJECT(const struct timer, timer, timers_table(scene))
		if (timer->options.persist)
			put_timer(timer, scene->now_ns, rows);
}

void records_of_everything(const struct scene *scene, struct buffer *rows)
{
	const struct images *images = images_of(scene);

	ROWS_APPEND(rows, ROW_CLEAR, TABLE_TIMERS, {0});
	records_of_timers(scene, rows);
	FOR_EACH_OBJECT(const struct timer, timer, timers_table(scene))
		if (timer->options.persist)
			put_once_ids(timer, 0, rows);
	FOR_EACH_OBJECT(const struct image, image, &images->table)
		if (references_are_stored(&images->references, image->object.name))
			put_image(image, rows);
	put_spaces(scene, rows);
	ROWS_APPEND(rows, ROW_SWEEP, TABLE_IMAGES, {0});
	ROWS_APPEND(rows, ROW_SWEEP, TABLE_SPACES, {0});
}

struct records_mark records_mark(const struct scene *scene)
{
	return (struct records_mark){images_of(scene)->table.last_serial,
				     spaces_of(scene)->table.revision};
}

/* What the touched timers have come to name, or have ceased to. */
struct props {
	struct object_table new_icons; /* only names */
	bool icons_changed;
	bool spaces_changed;
};

/* The row has the time that remained at the instant of the change, however late it is made. */
static void put_touched(const struct scene *scene, const struct journal_entry *before,
			struct props *props, struct buffer *rows)
{
	const struct timer *timer = object_table_find(timers_table(scene), before->object.name);
	bool stored = timer && timer->options.persist;
	bool is_same = stored && timer->object.serial == before->stored_serial;
	const char *icon = stored ? timer->options.icon : "";

	if (stored) {
		put_timer(timer, timer->since_ns, rows);
		put_once_ids(timer, is_same ? before->once_count : 0, rows);
	} else {
		ROWS_APPEND(rows, ROW_DELETE, TABLE_TIMERS, cell_text(before->object.name));
	}

	props->spaces_changed |=
		strcmp(stored ? timer->options.placement.space : "", before->space) != 0;
	if (strcmp(icon, before->icon) == 0)
		return;
	props->icons_changed = true;
	if (!object_table_find(&props->new_icons, icon))
		object_table_insert(&props->new_icons, icon, NULL);
}

void records_of_change(const struct scene *scene, struct records_mark mark, struct buffer *rows)
{
	static const struct object_type name_type = {"name", sizeof(struct object),
						     .limit = SIZE_MAX};
	const struct images *images = images_of(scene);
	struct props props = {0};

	object_table_init(&props.new_icons, &name_type, NULL);
	FOR_EACH_OBJECT(const struct journal_entry, before, &timers_journal(scene)->touched)
		put_touched(scene, before, &props, rows);

	if (props.icons_changed || images->table.last_serial != mark.image_serial) {
		FOR_EACH_OBJECT(const struct image, image, &images->table)
			if (references_are_stored(&images->references, image->object.name) &&
			    (image->object.serial > mark.image_serial ||
			     object_table_find(&props.new_icons, image->object.name)))
				put_image(image, rows);
		ROWS_APPEND(rows, ROW_SWEEP, TABLE_IMAGES, {0});
	}
	if (props.spaces_changed || spaces_of(scene)->table.revision != mark.space_revision) {
		put_spaces(scene, rows);
		ROWS_APPEND(rows, ROW_SWEEP, TABLE_SPACES, {0});
	}
	object_table_finish(&props.new_icons);
}

size_t records_of_takings(const struct scene *scene, const char *source, time_t time,
			  struct buffer *rows)
{
	char when[DATE_TEXT_SIZE];
	struct taking taking;
	size_t count = 0;

	for (size_t offset = 0; journal_next(timers_journal(scene), &offset, &taking); count++) {
		if (count == 0)
			date_format(time, when);
		ROWS_APPEND(rows, ROW_PUT, TABLE_TAKINGS, {CELL_NULL}, cell_text(when),
			    cell_text(taking.timer), cell_text(taking_kind_name(taking.kind)),
			    cell_integer(taking.change_ns), cell_text(taking.value),
			    cell_text(source), cell_text(taking.once));
	}
	return count;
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

static int restore_space(struct scene *scene, const struct cell *cells, struct problem *problem)
{
	struct dimensions size;
	struct value fit;

	if (read_name_and_size(REQUEST_SPACE_SET, cells, &size, problem) ||
	    value_parse(&space_option_table.fields[SPACE_OPTION_FIT], cells[SPACES_FIT].bytes, &fit,
			problem))
		return -EINVAL;
	return spaces_set(scene, cells[SPACES_NAME].bytes, size, (enum space_fit)fit.choice,
			  problem);
}

static int restore_image(struct scene *scene, const struct cell *cells, struct problem *problem)
{
	struct dimensions size;

	if (read_name_and_size(REQUEST_IMAGE_SET, cells, &size, problem))
		return -EINVAL;
	if (object_table_find(&images_of(scene)->table, cells[IMAGES_NAME].bytes))
		return 0; /* the configuration's, which is named for its pixels */
	if (cells[IMAGES_RGBA].size != image_bytes(size))
		return problem_set(problem, -EINVAL, "its pixels do not match its size");

	/* It was stored for a timer's sake alone. */
	struct image *image = images_set(scene, cells[IMAGES_NAME].bytes, size,
					 (const uint8_t *)cells[IMAGES_RGBA].bytes, problem);
	if (image)
		image->temporary = true;
	return image ? 0 : -EINVAL;
}

static int64_t possible_ns(int64_t time_ns)
{
	if (time_ns < 0)
		return 0;
	return time_ns < LIMIT_DURATION_NS ? time_ns : LIMIT_DURATION_NS;
}

static void make_possible(struct timer *timer)
{
	if (timer->duration_ns < timer->remaining_ns)
		timer->duration_ns = timer->remaining_ns;
	if (timer->duration_ns == 0 && (timer->options.repeat || timer->gauge))
		timer->duration_ns = NS_PER_SECOND;
	if (timer->charges > timer->options.charges)
		timer->charges = timer->options.charges;
}

static void restore_state(struct timer *timer, const struct options *state)
{
	const struct value *ready = options_get(state, READY);
	const struct value *gauge = options_get(state, GAUGE);
	const struct value *style = options_get(state, STYLE);
	const struct value *inherited = options_get(state, INHERITED);

	timer->charges = ready ? ready->integer : 0;
	timer->paused = options_flag(state, PAUSED);
	timer->armed = options_flag(state, ARMED);
	timer->expired = options_flag(state, EXPIRED);
	timer->warned = options_flag(state, WARNED);
	timer->gauge = gauge != NULL;
	timer->gauge_progress = gauge ? gauge->number : 0;
	if (style)
		snprintf(timer->options.style, sizeof(timer->options.style), "%s", style->text);
	for (const char *key = inherited ? inherited->text : ""; *key; key += *key == ',') {
		int option = options_find(&timer_option_table, key, strcspn(key, ","));

		if (option >= 0 && timer_option_is_look((size_t)option))
			option_set_add(&timer->options.inherited, (size_t)option);
		key += strcspn(key, ",");
	}
}

/* The checksum was right, so a field that makes no sense must not cost the timer its credit. */
static int restore_timer(struct scene *scene, const struct cell *cells, struct problem *problem)
{
	struct timer timer = {
		.remaining_ns = possible_ns(cells[TIMERS_REMAINING_NS].integer),
		.duration_ns = possible_ns(cells[TIMERS_DURATION_NS].integer),
	};
	struct value name;
	struct options options;

	if (value_parse(&request_table[REQUEST_TIMER_START].arguments[0], cells[TIMERS_NAME].bytes,
			&name, problem))
		return -EINVAL;
	snprintf(timer.object.name, sizeof(timer.object.name), "%s", name.text);

	char *text = memory_copy_text(cells[TIMERS_OPTIONS].bytes);
	int error = timer_options_parse(text, &timer_option_table, &options, problem);
	options_set(&options, &timer_option_table, "persist", NULL, NULL);
	timer_options_init(&timer.options);
	timer_options_apply(&timer.options, &options);
	free(text);

	text = memory_copy_text(cells[TIMERS_STATE].bytes);
	if (timer_options_parse(text, &state_table, &options, problem))
		error = -EINVAL;
	restore_state(&timer, &options);
	free(text);

	make_possible(&timer);
	if (timers_restore(scene, &timer, problem))
		return error;
	return -EINVAL;
}

static int restore_once(struct scene *scene, const struct cell *cells, struct problem *problem)
{
	struct timer *timer = object_table_find(timers_table(scene), cells[ONCE_TIMER].bytes);

	if (timer)
		once_list_add(&timer->once, cells[ONCE_ID].bytes, &scene->undo_log);
	return 0;
}

void records_restore(struct scene *scene, const struct buffer *rows)
{
	static int (*const restorers[TABLE_COUNT])(struct scene *, const struct cell *,
						   struct problem *) = {
		[TABLE_SPACES] = restore_space,
		[TABLE_IMAGES] = restore_image,
		[TABLE_TIMERS] = restore_timer,
		[TABLE_ONCE] = restore_once,
	};
	struct problem problem;
	struct row row;

	for (size_t offset = 0; rows_next(rows, &offset, &row);)
		if (restorers[row.table] && restorers[row.table](scene, row.cells, &problem))
			log_error("storage: '%s' does not return whole: %s", row.cells[0].bytes,
				  problem.message);
}
