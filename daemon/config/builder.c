#include "daemon/config/builder.h"

#include <string.h>

#include "common/text.h"
#include "daemon/memory.h"
#include "daemon/screen.h"

static const struct field name_field = {.name = "NAME", .type = VALUE_NAME};

void builder_init(struct builder *builder)
{
	*builder = (struct builder){.settings = memory_new(sizeof(struct settings))};
	output_settings_init(&builder->settings->display);
	for (size_t i = 0; i < ARRAY_LENGTH(builder->settings->screen_outputs); i++)
		output_settings_init(&builder->settings->screen_outputs[i]);
}

static int open_named(struct builder *builder, const char *name, struct problem *problem)
{
	const struct section_kind *kind = builder->kind;
	struct sections *list = settings_list(builder->settings, kind);
	const struct section *known = sections_find(list, name);
	struct value unused;

	if (known) {
		builder->section = &list->items[known - list->items];
		builder->section->earlier = known->options.given;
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
		.kind = kind,
		.name = settings_keep(builder->settings, name),
		.origin = builder->origin,
		.number = ++builder->settings->section_count,
	};
	return 0;
}

static int refuse_kind(const char *word, struct problem *problem)
{
	struct nearest nearest = {.word = word};

	for (const struct section_kind *kind = section_kinds; kind->name; kind++)
		nearest_offer(&nearest, kind->name);
	return problem_set(problem, -EINVAL, "unknown section '%.64s'%s", word,
			   nearest_hint(&nearest, ""));
}

static int take_section(void *data, const char *heading, const char *origin,
			struct problem *problem)
{
	struct builder *builder = data;
	size_t length = strcspn(heading, " \t");
	const char *name = heading + length + strspn(heading + length, " \t");

	*builder = (struct builder){.settings = builder->settings,
				    .origin = settings_keep(builder->settings, origin)};
	for (const struct section_kind *kind = section_kinds; kind->name; kind++)
		if (text_equal_span(heading, length, kind->name))
			builder->kind = kind;
	if (!builder->kind)
		return refuse_kind(strndupa(heading, length < 64 ? length : 64), problem);
	if (builder->kind->display && builder->kind->limit && text_equal(name, MAIN_SCREEN))
		return 0; /* another name for [display] */
	if (builder->kind->limit)
		return open_named(builder, name, problem);
	return *name ? problem_set(problem, -EINVAL, "[%s] takes no name", builder->kind->name) : 0;
}

static size_t option_count(const struct section_kind *kind)
{
	return kind->table ? kind->table->count : 0;
}

/* The section's keys by index: its options, then its own keys, then NULL. */
static const char *key_name(const struct section_kind *kind, size_t index)
{
	if (kind->display)
		return output_settings_keys[index];
	if (index < option_count(kind))
		return kind->table->fields[index].name;
	return kind->keys ? kind->keys[index - option_count(kind)].name : NULL;
}

static bool repeats(const struct section_kind *kind, size_t index)
{
	return kind->keys && index >= option_count(kind) &&
	       kind->keys[index - option_count(kind)].repeats;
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

static int set_display(const struct builder *builder, const char *key, const char *text,
		       struct problem *problem)
{
	struct settings *settings = builder->settings;
	struct output_settings *output =
		builder->section
			? &settings->screen_outputs[builder->section - settings->screens.items]
			: &settings->display;

	if (!text && strcmp(key, "take-master") != 0)
		return problem_set(problem, -EINVAL, "'%s' needs a value", key);
	return output_settings_set(output, key, text ? text : "yes", problem)
		       ? problem_prefix(problem, "%s: ", key)
		       : 0;
}

static int set_option(struct builder *builder, size_t index, const char *text,
		      struct problem *problem)
{
	const struct section_kind *kind = builder->kind;
	struct options *options = &builder->section->options;
	const char *key = key_name(kind, index);

	if (strcmp(key, "owned") == 0 || strcmp(key, "if-ready") == 0 || strcmp(key, "force") == 0)
		return problem_set(problem, -EINVAL, "'%s' has a meaning only in a request", key);
	if (strcmp(key, "image") == 0)
		return problem_set(problem, -EINVAL, "a picture here names its file: file=PATH");
	if (strcmp(key, "icon") == 0 && text && image_file_is_path(text))
		return section_set_icon(builder->settings, builder->section, builder->origin, text,
					problem);

	option_set_remove(&builder->section->earlier, index);

	int error = options_set(options, kind->table, key, text, problem);
	if (error || !kind->refine)
		return error;
	return kind->refine(index, &options->values[index], problem)
		       ? problem_prefix(problem, "%s: ", key)
		       : 0;
}

static int set(struct builder *builder, size_t index, const char *text, bool is_first,
	       struct problem *problem)
{
	const struct section_kind *kind = builder->kind;

	if (kind->display)
		return set_display(builder, key_name(kind, index), text, problem);
	if (index < option_count(kind))
		return set_option(builder, index, text, problem);

	const struct section_key *key = &kind->keys[index - option_count(kind)];
	struct assignment assignment = {
		builder->settings, builder->section, builder->origin, text ? text : "", !text,
		is_first};
	int error = key->set(&assignment, problem);

	/* A problem with a file names that file. */
	if (error && strcmp(key->name, "file") != 0)
		problem_set(problem, error, "%s: %s", key->name, problem->message);
	return error;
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
	/* A request has options of its own, and its parser refuses any others. */
	if (value && !quoted && !text_equal(key, "request") &&
	    check_one_key(kind, value, problem) < 0)
		return -EINVAL;

	const char *text = value ? settings_keep(builder->settings, value) : NULL;
	const char *earlier = builder->values[index];
	builder->values[index] = text ? text : "yes";
	if (earlier && !repeats(kind, (size_t)index) &&
	    strcmp(earlier, builder->values[index]) != 0)
		return problem_set(problem, -EINVAL,
				   "'%s' is already '%.64s' under this heading; remove one of them",
				   key, earlier);
	return set(builder, (size_t)index, text, !earlier, problem);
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
