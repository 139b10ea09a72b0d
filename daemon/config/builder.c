#include "daemon/config/builder.h"

#include <math.h>
#include <string.h>

#include "common/number.h"
#include "common/text.h"
#include "daemon/memory.h"
#include "protocol/limit.h"

#define NO_DURATION (-1)
#define SECTIONS_MAX 1024

struct section_kind {
	const char *name;
	size_t offset; /* of its list in the settings */
	size_t limit;
	const struct option_table *table; /* NULL for [display] and [limits], which have no names */
	int (*refine)(size_t index, struct value *value, struct problem *problem);
	const char *extra_key; /* one that is not an option; its index is the table's count */
};

enum {
	KIND_DISPLAY,
	KIND_POINTER,
	KIND_STYLE,
	KIND_TIMER,
	KIND_TEXT,
	KIND_PICTURE,
	KIND_BOX,
	KIND_GAUGE,
	KIND_DEVICE,
	KIND_BUTTON,
	KIND_LIMITS,
};

#define LIST(member) offsetof(struct settings, member)

static const struct section_kind kinds[] = {
	[KIND_DISPLAY] = {.name = "display"},
	[KIND_POINTER] = {"pointer", LIST(pointers), LIMIT_POINTERS,
			  .table = &pointer_option_table},
	[KIND_STYLE] = {"style", LIST(styles), SECTIONS_MAX, .table = &style_option_table},
	[KIND_TIMER] = {"timer", LIST(timers), LIMIT_TIMERS, &timer_option_table,
			.extra_key = "duration"},
	[KIND_TEXT] = {"text", LIST(texts), LIMIT_WIDGETS, .table = &text_option_table},
	[KIND_PICTURE] = {"picture", LIST(pictures), LIMIT_WIDGETS, &picture_option_table,
			  .extra_key = "file"},
	[KIND_BOX] = {"box", LIST(boxes), LIMIT_WIDGETS, .table = &box_option_table},
	[KIND_GAUGE] = {"gauge", LIST(gauges), LIMIT_WIDGETS, .table = &gauge_option_table},
	[KIND_DEVICE] = {"device", LIST(devices), SECTIONS_MAX, &device_option_table,
			 .refine = device_option_refine},
	[KIND_BUTTON] = {"button", LIST(buttons), SECTIONS_MAX, &button_option_table,
			 .refine = button_option_refine},
	[KIND_LIMITS] = {.name = "limits"},
};

static const struct field name_field = {.name = "NAME", .type = VALUE_NAME};
static const struct field duration_field = {.name = "duration", .type = VALUE_DURATION};

void builder_init(struct builder *builder)
{
	*builder = (struct builder){.settings = memory_new(sizeof(struct settings))};
	output_settings_init(&builder->settings->display);
}

static struct sections *list_of(struct settings *settings, const struct section_kind *kind)
{
	return (void *)((char *)settings + kind->offset);
}

static int open_named(struct builder *builder, const char *name, const char *origin,
		      struct problem *problem)
{
	const struct section_kind *kind = builder->kind;
	struct sections *list = list_of(builder->settings, kind);
	const struct section *known = sections_find(list, name);
	struct value unused;

	builder->origin = settings_keep(builder->settings, origin);
	if (known) {
		builder->section = &list->items[known - list->items];
		return 0;
	}
	if (*name == '\0')
		return problem_set(problem, -EINVAL, "[%s] needs a name, as in [%s main]",
				   kind->name, kind->name);
	if (value_parse(&name_field, name, &unused, problem) < 0)
		return -EINVAL;
	if (list->count == kind->limit)
		return problem_set(problem, -E2BIG, "there are more than %zu [%s] sections",
				   kind->limit, kind->name);
	list->items =
		memory_reserve(list->items, &list->capacity, list->count + 1, sizeof(*list->items));
	builder->section = &list->items[list->count++];
	*builder->section = (struct section){
		.name = settings_keep(builder->settings, name),
		.origin = builder->origin,
		.duration_ns = NO_DURATION,
	};
	return 0;
}

static int refuse_kind(const char *word, struct problem *problem)
{
	struct nearest nearest = {.word = word};

	for (size_t i = 0; i < ARRAY_LENGTH(kinds); i++)
		nearest_offer(&nearest, kinds[i].name);
	return problem_set(problem, -EINVAL, "unknown section '%.64s'%s", word,
			   nearest_hint(&nearest, ""));
}

static int take_section(void *data, const char *heading, const char *origin,
			struct problem *problem)
{
	struct builder *builder = data;
	size_t length = strcspn(heading, " \t");
	const char *name = heading + length + strspn(heading + length, " \t");

	*builder = (struct builder){.settings = builder->settings};
	for (size_t i = 0; i < ARRAY_LENGTH(kinds); i++)
		if (text_equal_span(heading, length, kinds[i].name))
			builder->kind = &kinds[i];
	if (!builder->kind)
		return refuse_kind(strndupa(heading, length < 64 ? length : 64), problem);
	if (builder->kind->table)
		return open_named(builder, name, origin, problem);
	return *name ? problem_set(problem, -EINVAL, "[%s] takes no name", builder->kind->name) : 0;
}

/* The section's keys by index, ending in NULL. */
static const char *key_name(const struct section_kind *kind, size_t index)
{
	if (kind == &kinds[KIND_LIMITS])
		return index == 0 ? "memory" : NULL;
	if (!kind->table)
		return output_settings_keys[index];
	if (index < kind->table->count)
		return kind->table->fields[index].name;
	return index == kind->table->count ? kind->extra_key : NULL;
}

static int find_key(const struct section_kind *kind, const char *key, size_t length)
{
	for (size_t i = 0; key_name(kind, i); i++)
		if (text_equal_span(key, length, key_name(kind, i)))
			return (int)i;
	return -1;
}

static int refuse_key(const struct section_kind *kind, const char *key, struct problem *problem)
{
	struct nearest nearest = {.word = key};
	size_t first_word = strcspn(key, " \t");

	if (find_key(kind, key, first_word) >= 0)
		return problem_set(problem, -EINVAL,
				   "'%.*s' must be followed by =", (int)first_word, key);
	for (size_t i = 0; key_name(kind, i); i++)
		nearest_offer(&nearest, key_name(kind, i));
	return problem_set(problem, -EINVAL, "unknown key '%.64s' in [%s]%s", key, kind->name,
			   nearest_hint(&nearest, ""));
}

/* `match=Gun pointer=p1` would otherwise pass for a pattern. */
static int check_one_key(const struct section_kind *kind, const char *value,
			 struct problem *problem)
{
	for (const char *blank = strpbrk(value, " \t"); blank; blank = strpbrk(blank + 1, " \t")) {
		size_t length = strcspn(blank + 1, "= \t");

		if (blank[1 + length] == '=' && find_key(kind, blank + 1, length) >= 0)
			return problem_set(problem, -EINVAL,
					   "'%.*s' follows another key; give it a line of its own, "
					   "or put the value in double quotes",
					   (int)length, blank + 1);
	}
	return 0;
}

static int set_display(struct settings *settings, const char *key, const char *text,
		       struct problem *problem)
{
	struct problem cause;

	if (!text && strcmp(key, "take-master") != 0)
		return problem_set(problem, -EINVAL, "'%s' needs a value", key);
	int error = output_settings_set(&settings->display, key, text ? text : "yes", &cause);
	return error ? problem_set(problem, error, "%s: %s", key, cause.message) : 0;
}

/* The unit is required, and however it is spelled it is a power of 1024, as systemd's is. */
static int set_memory(struct settings *settings, const char *text, struct problem *problem)
{
	static const char *const units[] = {"M", "MB", "MiB", "G", "GB", "GiB"};
	double number = 0;
	const char *unit = number_scan(text, true, &number);
	double mib = NAN;

	for (size_t i = 0; unit && i < ARRAY_LENGTH(units); i++)
		if (text_equal(unit + strspn(unit, " "), units[i]))
			mib = units[i][0] == 'G' ? number * 1024 : number;
	if (isnan(mib))
		return problem_set(problem, -EINVAL,
				   "memory: '%.64s' is not a size, such as 128M or 1.5G", text);
	if (mib < MEMORY_BUDGET_MIN_MIB || mib > MEMORY_BUDGET_MAX_MIB)
		return problem_set(problem, -EINVAL, "memory: '%.64s' is not between %dM and %dG",
				   text, MEMORY_BUDGET_MIN_MIB, MEMORY_BUDGET_MAX_MIB / 1024);
	settings->memory_bytes = (uint64_t)(mib * 1024 * 1024);
	return 0;
}

static int set_duration(struct section *section, const char *text, struct problem *problem)
{
	struct value value;
	struct problem cause;
	int error = value_parse(&duration_field, text ? text : "", &value, &cause);

	if (error)
		return problem_set(problem, error, "duration: %s", cause.message);
	section->duration_ns = value.duration_ns;
	return 0;
}

static int set_file(struct builder *builder, size_t index, const char *path,
		    struct problem *problem)
{
	const char *name = NULL;

	if (!path || *path == '\0')
		return problem_set(problem, -EINVAL, "'file' needs the path of a PNG or a JPEG");

	int error = configured_images_add(&builder->settings->images, builder->origin, path, &name,
					  problem);
	if (error)
		return error;
	return options_set(&builder->section->options, builder->kind->table,
			   key_name(builder->kind, index), name, problem);
}

static int set_option(struct builder *builder, size_t index, const char *text,
		      struct problem *problem)
{
	const struct section_kind *kind = builder->kind;
	struct options *options = &builder->section->options;
	const char *key = key_name(kind, index);
	struct problem cause;

	if (strcmp(key, "owned") == 0 || strcmp(key, "if-ready") == 0 || strcmp(key, "force") == 0)
		return problem_set(problem, -EINVAL, "'%s' has a meaning only in a request", key);
	if (strcmp(key, "image") == 0)
		return problem_set(problem, -EINVAL, "a picture here names its file: file=PATH");
	if (strcmp(key, "icon") == 0 && text && image_file_is_path(text))
		return set_file(builder, index, text, problem);

	int error = options_set(options, kind->table, key, text, problem);
	if (error || !kind->refine)
		return error;
	error = kind->refine(index, &options->values[index], &cause);
	return error ? problem_set(problem, error, "%s: %s", key, cause.message) : 0;
}

static int set(struct builder *builder, size_t index, const char *text, struct problem *problem)
{
	const struct section_kind *kind = builder->kind;

	if (kind == &kinds[KIND_LIMITS])
		return set_memory(builder->settings, text ? text : "", problem);
	if (!kind->table)
		return set_display(builder->settings, key_name(kind, index), text, problem);
	if (index == kind->table->count && kind == &kinds[KIND_PICTURE])
		return set_file(builder, PICTURE_OPTION_IMAGE, text, problem);
	if (index == kind->table->count)
		return set_duration(builder->section, text, problem);
	return set_option(builder, index, text, problem);
}

static int take_key(void *data, const char *key, const char *value, bool quoted,
		    struct problem *problem)
{
	struct builder *builder = data;
	const struct section_kind *kind = builder->kind;

	if (!kind)
		return problem_set(problem, -EINVAL,
				   "'%.64s' comes before any heading, such as [display]", key);
	int index = find_key(kind, key, strlen(key));
	if (index < 0)
		return refuse_key(kind, key, problem);
	if (value && !quoted && check_one_key(kind, value, problem) < 0)
		return -EINVAL;

	const char *text = value ? settings_keep(builder->settings, value) : NULL;
	const char *earlier = builder->values[index];
	builder->values[index] = text ? text : "yes";
	if (earlier && strcmp(earlier, builder->values[index]) != 0)
		return problem_set(problem, -EINVAL,
				   "'%s' is already '%.64s' under this heading; remove one of them",
				   key, earlier);
	return set(builder, (size_t)index, text, problem);
}

/* A file's first keys must not fall under the last heading of the file before. */
static void begin_file(void *data)
{
	struct builder *builder = data;

	builder->kind = NULL;
}

struct reader_sink builder_sink(struct builder *builder)
{
	return (struct reader_sink){begin_file, take_section, take_key, builder};
}

static bool has_key(const struct section *section, const struct section_kind *kind, size_t index)
{
	if (index < kind->table->count)
		return options_get(&section->options, index) != NULL;
	return kind == &kinds[KIND_PICTURE]
		       ? options_get(&section->options, PICTURE_OPTION_IMAGE) != NULL
		       : section->duration_ns != NO_DURATION;
}

static int require(struct settings *settings, const struct section_kind *kind, size_t index,
		   struct problem *problem)
{
	const struct sections *list = list_of(settings, kind);

	for (size_t i = 0; i < list->count; i++) {
		const struct section *section = &list->items[i];

		if (!has_key(section, kind, index))
			return problem_set(problem, -EINVAL,
					   "%s: [%s %s] needs %s=", section->origin, kind->name,
					   section->name, key_name(kind, index));
	}
	return 0;
}

/* Finds the style that a section is based on, which is NULL if there is none. */
static int find_base(const struct sections *styles, const struct section *section,
		     const struct section **base, struct problem *problem)
{
	struct nearest nearest = {.word = section_text(section, TIMER_OPTION_STYLE)};
	bool none = !nearest.word || text_equal(nearest.word, "plain");

	*base = none ? NULL : sections_find(styles, nearest.word);
	if (none || *base || text_equal(nearest.word, "classic"))
		return 0;
	nearest_offer(&nearest, "plain");
	nearest_offer(&nearest, "classic");
	for (size_t i = 0; i < styles->count; i++)
		nearest_offer(&nearest, styles->items[i].name);
	return problem_set(problem, -EINVAL, "%s: there is no [style %s]%s", section->origin,
			   nearest.word, nearest_hint(&nearest, ""));
}

static int check_bases(const struct sections *styles, const struct sections *list,
		       struct problem *problem)
{
	for (size_t i = 0; i < list->count; i++) {
		const struct section *section = &list->items[i];

		for (size_t depth = 0; section; depth++) {
			if (depth > styles->count)
				return problem_set(problem, -EINVAL,
						   "%s: [style %s] is based on itself",
						   section->origin, section->name);
			if (find_base(styles, section, &section, problem) < 0)
				return -EINVAL;
		}
	}
	return 0;
}

/* The section that gives one its option: itself, or one of its styles. NULL if none does. */
static const struct section *find_giver(const struct settings *settings,
					const struct section *section, size_t index)
{
	while (section && !options_get(&section->options, index))
		find_base(&settings->styles, section, &section, NULL);
	return section && section_text(section, index) ? section : NULL;
}

/* Clients make spaces and named images, so what needs one could not start with the daemon. */
static int forbid(const struct settings *settings, const struct section_kind *kind,
		  const struct section *section, const char *key, struct problem *problem)
{
	int own = options_find(kind->table, key, strlen(key));
	size_t index = (size_t)options_find(&style_option_table, key, strlen(key));
	const struct section *giver = section;

	if (own < 0)
		return 0;
	if (options_get(&section->options, (size_t)own)) {
		index = (size_t)own;
	} else {
		find_base(&settings->styles, section, &giver, NULL);
		giver = find_giver(settings, giver, index);
	}

	const char *name = giver ? section_text(giver, index) : NULL;
	bool icon = strcmp(key, "icon") == 0;
	if (!name || (icon && configured_images_have(settings->images, name)))
		return 0;
	return problem_set(problem, -EINVAL,
			   "%s: [%s %s] starts before a client can make its %s; "
			   "give it that with 'oozectl %s set'%s",
			   giver->origin, kind->name, section->name, key, kind->name,
			   icon ? ", or name a .png or .jpg file" : "");
}

/* For the kinds that are drawn, whose tables begin with the options of placement. */
static int check_drawn(struct settings *settings, const struct section_kind *kind,
		       struct problem *problem)
{
	const struct sections *list = list_of(settings, kind);
	bool timer = kind == &kinds[KIND_TIMER];

	if (check_bases(&settings->styles, list, problem))
		return -EINVAL;
	for (size_t i = 0; i < list->count; i++) {
		const struct section *section = &list->items[i];

		if (forbid(settings, kind, section, "icon", problem) ||
		    forbid(settings, kind, section, "space", problem))
			return -EINVAL;
		if (!timer && find_giver(settings, section, PLACEMENT_OPTION_WHEN) &&
		    !find_giver(settings, section, PLACEMENT_OPTION_TIMER))
			return problem_set(problem, -EINVAL,
					   "%s: [%s %s] has when=, so it needs timer=",
					   section->origin, kind->name, section->name);
	}
	return 0;
}

int builder_check(const struct builder *builder, struct problem *problem)
{
	struct settings *settings = builder->settings;

	if (require(settings, &kinds[KIND_TIMER], timer_option_table.count, problem) ||
	    require(settings, &kinds[KIND_PICTURE], picture_option_table.count, problem) ||
	    require(settings, &kinds[KIND_DEVICE], DEVICE_OPTION_MATCH, problem) ||
	    require(settings, &kinds[KIND_BUTTON], BUTTON_OPTION_CODE, problem) ||
	    require(settings, &kinds[KIND_BUTTON], BUTTON_OPTION_REQUEST, problem) ||
	    check_bases(&settings->styles, &settings->styles, problem))
		return -EINVAL;
	for (size_t kind = KIND_TIMER; kind <= KIND_GAUGE; kind++)
		if (check_drawn(settings, &kinds[kind], problem))
			return -EINVAL;
	return 0;
}
