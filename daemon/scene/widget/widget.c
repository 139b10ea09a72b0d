#include "daemon/scene/widget/widget.h"

#include "common/text.h"
#include "daemon/scene/timer/timers.h"

const struct widget_type *const widget_types[WIDGET_KIND_COUNT] = {
	[WIDGET_BOX] = &box_type,
	[WIDGET_PICTURE] = &picture_type,
	[WIDGET_GAUGE] = &gauge_type,
	[WIDGET_TEXT] = &text_type,
};

struct widgets {
	struct object_table tables[WIDGET_KIND_COUNT];
	int64_t wake_ns; /* no later than any `end_ns` */
};

static struct widgets *widgets_of(const struct scene *scene)
{
	return scene_state(scene, &widgets_kind);
}

static void init(struct scene *scene)
{
	widgets_of(scene)->wake_ns = NEVER;
}

struct object_table *widgets_table(const struct scene *scene, enum widget_kind kind)
{
	return &widgets_of(scene)->tables[kind];
}

static const char *image_name(const struct widget *widget)
{
	size_t offset = widget_types[widget->kind]->image_offset;

	return offset ? (const char *)widget + offset : "";
}

/* A picture's image can be large, so a temporary one does not wait until room is needed. */
static void release_image(struct scene *scene, enum widget_kind kind, const char *name)
{
	references_change(&images_of(scene)->references, name, -1, false);
	if (kind == WIDGET_PICTURE)
		images_remove_if_unused(scene, name);
}

static int remove_one(void *object, void *data)
{
	struct widget *widget = object;
	struct scene *scene = data;

	release_image(scene, widget->kind, image_name(widget));
	object_table_remove(widgets_table(scene, widget->kind), widget);
	return 0;
}

int widgets_remove(struct scene *scene, enum widget_kind kind, const char *pattern,
		   struct problem *problem)
{
	return object_table_each(widgets_table(scene, kind), pattern, remove_one, scene, problem);
}

/* What a `set` carries to each widget that it matches. */
struct change {
	struct scene *scene;
	struct options options; /* with what their style adds */
	uint64_t owner;
	struct problem *problem;
};

/* A style is written for timers, so its looks are matched to this kind's options by name. */
static int add_style(struct change *change, const struct option_table *table)
{
	struct options *options = &change->options;
	const struct value *name = options_get(options, PLACEMENT_OPTION_STYLE);

	if (!name)
		return 0;

	struct options named = {0};
	struct options style;
	options_put(&named, PLACEMENT_OPTION_STYLE, name);
	int error = styles_expand(timers_styles(change->scene), &named, &style, change->problem);
	if (error)
		return error;

	option_set_remove(&options->given, PLACEMENT_OPTION_STYLE);
	for (size_t i = 0; i < style_option_table.count; i++) {
		const char *key = style_option_table.fields[i].name;
		int index = options_get(&style, i) && style_option_table.fields[i].look
				    ? options_find(table, key, strlen(key))
				    : -1;

		if (index >= 0 && !options_get(options, (size_t)index))
			options_put(options, (size_t)index, &style.values[i]);
	}
	return 0;
}

void widget_protect(struct scene *scene, const struct widget *widget)
{
	const struct placement *placement = widget_placement(widget);

	object_table_protect(widgets_table(scene, widget->kind), widget->object.name);
	object_table_protect(&images_of(scene)->table, image_name(widget));
	object_table_protect(&spaces_of(scene)->table, placement->space);
	object_table_protect(&timers_of(scene)->followed, placement->timer);
}

void widgets_protect_credit(struct scene *scene)
{
	struct object_table *table = widgets_table(scene, WIDGET_BOX);

	FOR_EACH_OBJECT(const struct object, name, &timers_of(scene)->persistent) {
		const struct timer *timer = object_table_find(timers_table(scene), name->name);
		const char *outer = timer->options.placement.in;

		for (size_t steps = 0; *outer && steps <= table->count; steps++) {
			const struct widget *box = object_table_find(table, outer);

			object_table_protect(table, outer);
			if (box)
				widget_protect(scene, box);
			outer = box ? widget_placement(box)->in : "";
		}
	}
}

static int check(const struct change *change, const struct widget *widget)
{
	const struct placement *placement = widget_placement(widget);

	if (placement->when && *placement->timer == '\0')
		return problem_set(change->problem, -EINVAL,
				   "'when' needs the timer that it is about: timer=NAME");
	return 0;
}

static int set_one(void *object, void *data)
{
	struct widget *widget = object;
	const struct change *change = data;
	const struct options *options = &change->options;
	const struct value *style = options_get(options, PLACEMENT_OPTION_STYLE);
	const struct widget_type *type = widget_types[widget->kind];
	struct scene *scene = change->scene;
	char old_image[LIMIT_NAME_BYTES + 1];

	object_table_edit(widgets_table(scene, widget->kind), widget);
	memcpy(old_image, image_name(widget), strlen(image_name(widget)) + 1);
	placement_apply((struct placement *)widget_placement(widget), options);
	option_slots_keep(type->slots, type->options, widget, options);
	widget->given = option_set_union(widget->given, options->given);
	if (style) {
		widget->plain = text_equal(style->text, "plain");
		widget->classic = text_equal(style->text, "classic");
	}
	scene_set_owner(scene, &widget->object, options_get(options, PLACEMENT_OPTION_OWNED),
			change->owner);
	widget->end_ns = widget->for_ns > 0 ? scene->now_ns + widget->for_ns : NEVER;
	lower_time(&widgets_of(scene)->wake_ns, widget->end_ns);

	int error = type->apply ? type->apply(widget, options, change->problem) : 0;
	const char *image = image_name(widget);
	if (!error && *image && strcmp(image, old_image) != 0 &&
	    !(widget->kind == WIDGET_PICTURE &&
	      picture_image(scene, (struct picture_widget *)widget)) &&
	    !object_table_require(&images_of(scene)->table, image, change->problem))
		error = -ENOENT;
	if (widget->kind == WIDGET_PICTURE)
		picture_take_options(scene, (struct picture_widget *)widget, options);
	references_change(&images_of(scene)->references, image, 1, false);
	release_image(scene, widget->kind, old_image);
	if (widget->object.protected)
		widget_protect(scene, widget);
	if (widget->object.protected && widget->kind == WIDGET_BOX)
		widgets_protect_credit(scene); /* it may have been put in another */
	return error ? error : check(change, widget);
}

static int set_new(struct change *change, enum widget_kind kind, const char *name)
{
	struct widgets *widgets = widgets_of(change->scene);
	struct widget *widget = object_table_insert(&widgets->tables[kind], name, change->problem);

	if (!widget)
		return -E2BIG;
	widget->kind = kind;
	placement_init((struct placement *)widget_placement(widget));
	if (widget_types[kind]->init)
		widget_types[kind]->init(widget);
	return set_one(widget, change);
}

int widgets_set(struct scene *scene, enum widget_kind kind, const char *pattern,
		const struct options *options, uint64_t owner, struct problem *problem)
{
	struct object_table *table = widgets_table(scene, kind);
	struct change change = {scene, *options, owner, problem};
	int error = add_style(&change, widget_types[kind]->options);

	if (!error)
		error = spaces_choose(scene, options_get(&change.options, PLACEMENT_OPTION_SPACE),
				      NULL, problem);
	if (error)
		return error;
	if (!text_is_pattern(pattern) && !object_table_find(table, pattern) &&
	    !object_table_require_unprotected(table, pattern, NULL))
		return set_new(&change, kind, pattern);
	return object_table_each(table, pattern, set_one, &change, problem);
}

void widget_format(const struct widget *widget, struct buffer *buffer)
{
	const struct widget_type *type = widget_types[widget->kind];

	option_slots_format(type->slots, type->options, widget, widget->given, buffer);
	if (widget->kind == WIDGET_GAUGE)
		timer_options_format(&((const struct gauge_widget *)widget)->options, buffer);
	else
		placement_format(widget_placement(widget), buffer);
}

static int64_t next_wake_ns(const struct scene *scene)
{
	return widgets_of(scene)->wake_ns;
}

static void advance(struct scene *scene, int64_t from_ns)
{
	struct widgets *widgets = widgets_of(scene);
	int64_t wake_ns = NEVER;

	if (widgets->wake_ns > scene->now_ns)
		return;
	for (size_t i = 0; i < WIDGET_KIND_COUNT; i++) {
		FOR_EACH_OBJECT(struct widget, widget, &widgets->tables[i]) {
			if (widget->end_ns <= scene->now_ns)
				remove_one(widget, scene);
			else
				lower_time(&wake_ns, widget->end_ns);
		}
	}
	widgets->wake_ns = wake_ns;
}

static void clear(struct scene *scene, const char *pattern)
{
	for (enum widget_kind kind = 0; kind < WIDGET_KIND_COUNT; kind++)
		widgets_remove(scene, kind, pattern, NULL);
}

static void drop_owner(struct scene *scene, uint64_t owner)
{
	for (enum widget_kind kind = 0; kind < WIDGET_KIND_COUNT; kind++)
		object_table_each_owned(widgets_table(scene, kind), owner, remove_one, scene);
}

const struct scene_kind widgets_kind = {
	.size = sizeof(struct widgets),
	.tables = {{offsetof(struct widgets, tables[WIDGET_BOX]), .type = &box_type.object},
		   {offsetof(struct widgets, tables[WIDGET_PICTURE]), .type = &picture_type.object},
		   {offsetof(struct widgets, tables[WIDGET_GAUGE]), .type = &gauge_type.object},
		   {offsetof(struct widgets, tables[WIDGET_TEXT]), .type = &text_type.object}},
	.init = init,
	.advance = advance,
	.next_wake_ns = next_wake_ns,
	.clear = clear,
	.drop_owner = drop_owner,
};
