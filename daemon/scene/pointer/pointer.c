#include <stdlib.h>

#include "common/text.h"
#include "daemon/memory.h"
#include "daemon/scene/pointer-private.h"
#include "daemon/scene/space.h"

struct section {
	struct object object;
	struct pointer_look look;
};

static void pointer_finish(void *object)
{
	free(((struct pointer *)object)->fingers);
}

struct pointers *pointers_create(struct scene *scene)
{
	static const struct object_type pointer_kind = {"pointer", sizeof(struct pointer),
							LIMIT_POINTERS, pointer_finish};
	static const struct object_type section_kind = {"section", sizeof(struct section), SIZE_MAX,
							NULL};
	struct pointers *pointers = memory_new(sizeof(*pointers));

	object_table_init(&pointers->table, &pointer_kind, &scene->undo_log);
	object_table_init(&pointers->sections, &section_kind, &scene->undo_log);
	pointers->screen = scene->screen;
	return pointers;
}

void pointers_destroy(struct pointers *pointers)
{
	if (!pointers)
		return;
	object_table_finish(&pointers->table);
	object_table_finish(&pointers->sections);
	free(pointers);
}

const struct object_table *pointers_table(const struct scene *scene)
{
	return &scene->pointers->table;
}

const struct pointer *pointers_find(const struct scene *scene, const char *name)
{
	return object_table_find(&scene->pointers->table, name);
}

uint64_t pointers_revision(const struct scene *scene)
{
	return scene->pointers->table.revision;
}

void pointer_set_present(struct pointer *pointer, bool present)
{
	pointer->present = present;
	pointer->visible = present && !pointer->look.hidden;
}

static void inherit_look(const struct pointers *pointers, struct pointer *pointer)
{
	const struct section *section =
		object_table_find(&pointers->sections, pointer->object.name);

	pointer_look_inherit(&pointer->look, section ? &section->look : &pointer_look_default);
	pointer_set_present(pointer, pointer->present);
}

static void jump(struct pointer *pointer, struct goo_point point)
{
	pointer->x = point.x;
	pointer->y = point.y;
	goo_gather(&pointer->goo, point);
}

struct pointer *pointers_edit(struct scene *scene, const char *name, struct problem *problem)
{
	struct object_table *table = &scene->pointers->table;
	struct pointer *pointer = object_table_find(table, name);

	if (pointer) {
		object_table_edit(table, pointer);
		return pointer;
	}
	pointer = object_table_insert(table, name, problem);
	if (!pointer)
		return NULL;
	inherit_look(scene->pointers, pointer);
	jump(pointer, (struct goo_point){scene->screen.width / 2.0, scene->screen.height / 2.0});
	return pointer;
}

void pointer_go(struct pointer *pointer, struct goo_point point, int64_t now_ns)
{
	if (!pointer->visible)
		goo_gather(&pointer->goo, point);
	pointer->goo.head = point;
	pointer->x = point.x;
	pointer->y = point.y;
	pointer->active_ns = now_ns;
	pointer_set_present(pointer, true);
}

static struct goo_point resolve_wanted(const struct scene *scene, const struct pointer *pointer)
{
	struct space_transform space = spaces_transform(scene, pointer->look.space);

	return (struct goo_point){
		length_resolve(pointer->wanted.x, space.width) * space.scale_x + space.offset_x,
		length_resolve(pointer->wanted.y, space.height) * space.scale_y + space.offset_y,
	};
}

struct goo_point pointer_position_in_space(const struct scene *scene, const struct pointer *pointer)
{
	struct space_transform space = spaces_transform(scene, pointer->look.space);

	if (pointer->by_client)
		return (struct goo_point){length_resolve(pointer->wanted.x, space.width),
					  length_resolve(pointer->wanted.y, space.height)};
	return (struct goo_point){(pointer->x - space.offset_x) / space.scale_x,
				  (pointer->y - space.offset_y) / space.scale_y};
}

/* Keeps a client's pointer where it was put, when its space or the screen has changed. */
static void follow_space(struct scene *scene, struct pointer *pointer)
{
	if (!pointer->by_client)
		return;

	struct goo_point point = resolve_wanted(scene, pointer);
	if (point.x != pointer->x || point.y != pointer->y) {
		object_table_edit(&scene->pointers->table, pointer);
		jump(pointer, point);
	}
}

void pointers_screen_changed(struct scene *scene)
{
	struct pointers *pointers = scene->pointers;
	double scale_x = (double)scene->screen.width / pointers->screen.width;
	double scale_y = (double)scene->screen.height / pointers->screen.height;

	FOR_EACH_OBJECT(struct pointer, pointer, &pointers->table) {
		follow_space(scene, pointer);
		if (pointer->by_client)
			continue;
		object_table_edit(&pointers->table, pointer);
		jump(pointer, (struct goo_point){pointer->x * scale_x, pointer->y * scale_y});
	}
	pointers->screen = scene->screen;
}

int64_t pointer_hides_at_ns(const struct pointer *pointer)
{
	if (!pointer->present || pointer->look.hide_after_ns == 0)
		return NEVER;
	return pointer->active_ns + pointer->look.hide_after_ns;
}

void pointers_advance(struct scene *scene, int64_t from_ns)
{
	struct pointers *pointers = scene->pointers;
	int64_t ticks = goo_ticks_until(scene->now_ns) - goo_ticks_until(from_ns);

	FOR_EACH_OBJECT(struct pointer, pointer, &pointers->table) {
		if (pointers->spaces_revision != scene->spaces.revision)
			follow_space(scene, pointer);
		if (pointer_hides_at_ns(pointer) <= scene->now_ns) {
			object_table_edit(&pointers->table, pointer);
			pointer_set_present(pointer, false);
		}
		goo_tick(&pointer->goo, &pointer->look.shape, ticks);
		for (int finger = 0; finger < pointer->finger_count; finger++)
			goo_tick(&pointer->fingers[finger].goo, &pointer->look.shape, ticks);
	}
	pointers->spaces_revision = scene->spaces.revision;
}

int64_t pointers_next_wake_ns(const struct scene *scene)
{
	int64_t wake_ns = NEVER;

	FOR_EACH_OBJECT(const struct pointer, pointer, pointers_table(scene)) {
		int64_t hides_ns = pointer_hides_at_ns(pointer);
		if (hides_ns < wake_ns)
			wake_ns = hides_ns;
	}
	return wake_ns;
}

struct change {
	struct scene *scene;
	const struct options *options;
	uint64_t owner;
};

static int check_space(const struct change *change, struct problem *problem)
{
	const struct value *space = options_get(change->options, POINTER_OPTION_SPACE);

	return space ? spaces_require(change->scene, space->text, problem) : 0;
}

static int apply_change(void *object, void *data)
{
	const struct change *change = data;
	const struct value *owned = options_get(change->options, POINTER_OPTION_OWNED);
	struct pointer *pointer = object;

	object_table_edit(&change->scene->pointers->table, pointer);
	pointer_look_set(&pointer->look, change->options);
	pointer_set_present(pointer, pointer->present);
	if (owned)
		pointer->object.owner =
			owned->boolean ? scene_note_owner(change->scene, change->owner) : 0;
	if (options_get(change->options, POINTER_OPTION_HIDE_AFTER))
		pointer->active_ns = change->scene->now_ns;
	if (options_get(change->options, POINTER_OPTION_SPACE))
		follow_space(change->scene, pointer);
	return 0;
}

int pointers_set(struct scene *scene, const char *pattern, const struct options *options,
		 uint64_t owner, struct problem *problem)
{
	struct change change = {scene, options, owner};
	int error = check_space(&change, problem);

	if (error)
		return error;
	if (!text_is_pattern(pattern) && !pointers_edit(scene, pattern, problem))
		return -E2BIG;
	return object_table_each(&scene->pointers->table, pattern, apply_change, &change, problem);
}

int pointers_move(struct scene *scene, const char *name, struct point point,
		  const struct options *options, uint64_t owner, struct problem *problem)
{
	int error = pointers_set(scene, name, options, owner, problem);

	if (error)
		return error;

	struct pointer *pointer = pointers_edit(scene, name, problem);
	pointer->by_client = true;
	pointer->wanted = point;
	pointer_go(pointer, resolve_wanted(scene, pointer), scene->now_ns);
	return 0;
}

int pointers_remove(struct scene *scene, const char *pattern, struct problem *problem)
{
	return object_table_remove_matching(&scene->pointers->table, pattern, problem);
}

void pointers_clear(struct scene *scene, const char *pattern)
{
	pointers_remove(scene, pattern, NULL);
}

void pointers_drop_owner(struct scene *scene, uint64_t owner)
{
	object_table_drop_owner(&scene->pointers->table, owner);
}

static void apply_sections(struct scene *scene)
{
	struct pointers *pointers = scene->pointers;

	FOR_EACH_OBJECT(struct pointer, pointer, &pointers->table) {
		object_table_edit(&pointers->table, pointer);
		inherit_look(pointers, pointer);
		follow_space(scene, pointer);
	}
}

void pointers_configure(struct scene *scene, const char *name, const struct options *options)
{
	struct object_table *sections = &scene->pointers->sections;
	struct section *section = object_table_find(sections, name);

	if (!section)
		section = object_table_insert(sections, name, NULL);
	object_table_edit(sections, section);
	pointer_look_set(&section->look, options);
	pointer_look_inherit(&section->look, &pointer_look_default);
	pointers_edit(scene, name, NULL);
	apply_sections(scene);
}

void pointers_unconfigure(struct scene *scene)
{
	object_table_remove_matching(&scene->pointers->sections, "*", NULL);
	apply_sections(scene);
}
