#include "daemon/scene/pointer/pointer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/text.h"
#include "daemon/memory.h"
#include "daemon/scene/space.h"

#define SQUASH_NS (80.0 * NS_PER_MS)

/* No hand or head is quite still: this share of the screen's shorter side counts as resting. */
#define DWELL_TREMOR 0.01

struct pointers {
	struct object_table table;
	struct object_table sections;
	struct screen screen; /* the one that positions were worked out for */
	uint64_t spaces_revision;
};

struct section {
	struct object object;
	struct pointer_look look;
};

static void pointer_finish(void *object)
{
	free(((struct pointer *)object)->fingers);
}

static const struct object_type pointer_type = {"pointer", sizeof(struct pointer), LIMIT_POINTERS,
						.finish = pointer_finish};
static const struct object_type section_type = {"section", sizeof(struct section),
						.limit = SIZE_MAX};

static struct pointers *pointers_of(const struct scene *scene)
{
	return scene_state(scene, &pointer_kind);
}

static void init(struct scene *scene)
{
	pointers_of(scene)->screen = scene->screen;
}

struct object_table *pointers_table(const struct scene *scene)
{
	return &pointers_of(scene)->table;
}

const struct pointer *pointers_find(const struct scene *scene, const char *name)
{
	return object_table_find(pointers_table(scene), name);
}

uint64_t pointers_revision(const struct scene *scene)
{
	return pointers_of(scene)->table.revision;
}

static void pointer_set_present(struct pointer *pointer, bool present)
{
	pointer->present = present;
	pointer->visible = present && !pointer->look.hidden;
}

static void inherit_look(const struct pointers *pointers, struct pointer *pointer)
{
	const struct section *section =
		object_table_find(&pointers->sections, pointer->object.name);

	struct pointer_look *look = &pointer->look;
	struct option_set given =
		section ? option_set_union(look->given, section->look.given) : look->given;
	double zoom = fmax(fmin(pointers->screen.width, pointers->screen.height) / 1080, 1);

	pointer->object.section_number = section != NULL;

	/* Beyond 1080 lines, a goo that was given no size keeps its share of the screen. */
	pointer_look_inherit(look, section ? &section->look : &pointer_look_default);
	if (!option_set_has(given, POINTER_OPTION_RADIUS)) {
		look->shape.radius *= zoom;
		if (!option_set_has(given, POINTER_OPTION_OUTLINE))
			look->outline *= zoom;
	}
	pointer_set_present(pointer, pointer->present);
}

static void jump(struct pointer *pointer, struct goo_point point)
{
	pointer->x = point.x;
	pointer->y = point.y;
	goo_gather(&pointer->goo, point);
}

/* Finds or makes a pointer, ready to be changed. NULL comes with a limit problem. */
static struct pointer *pointers_edit(struct scene *scene, const char *name, struct problem *problem)
{
	struct object_table *table = pointers_table(scene);
	struct pointer *pointer = object_table_find(table, name);

	if (pointer) {
		object_table_edit(table, pointer);
		return pointer;
	}
	pointer = object_table_insert(table, name, problem);
	if (!pointer)
		return NULL;
	inherit_look(pointers_of(scene), pointer);
	pointer->rest.x = INFINITY;
	jump(pointer, (struct goo_point){scene->screen.width / 2.0, scene->screen.height / 2.0});
	return pointer;
}

/* Moves its head. A pointer that was not on show starts with its trail gathered. */
static void pointer_go(const struct scene *scene, struct pointer *pointer, struct goo_point point)
{
	double tremor = DWELL_TREMOR * fmin(scene->screen.width, scene->screen.height);

	if (hypot(point.x - pointer->rest.x, point.y - pointer->rest.y) > tremor) {
		pointer->rest = point;
		pointer->rest_ns = scene->now_ns;
		pointer->dwelling =
			pointer->look.dwell_ns && !pointer->pressed && !pointer->finger_count &&
			spaces_find_screen(scene, pointer->look.space, pointer->look.screen) == 0;
	}
	if (!pointer->visible)
		goo_gather(&pointer->goo, point);
	pointer->goo.head = point;
	pointer->x = point.x;
	pointer->y = point.y;
	pointer->active_ns = scene->now_ns;
	pointer_set_present(pointer, true);
}

static struct goo_point resolve_wanted(const struct scene *scene, const struct pointer *pointer)
{
	struct space_transform space =
		spaces_transform_on(scene, pointer->look.space, pointer->look.screen);

	return (struct goo_point){
		length_resolve(pointer->wanted.x, space.width) * space.scale_x + space.offset_x,
		length_resolve(pointer->wanted.y, space.height) * space.scale_y + space.offset_y,
	};
}

struct goo_point pointer_position_in_space(const struct scene *scene, const struct pointer *pointer)
{
	struct space_transform space =
		spaces_transform_on(scene, pointer->look.space, pointer->look.screen);

	if (pointer->by_client)
		return (struct goo_point){length_resolve(pointer->wanted.x, space.width),
					  length_resolve(pointer->wanted.y, space.height)};
	return (struct goo_point){(pointer->x - space.offset_x) / space.scale_x,
				  (pointer->y - space.offset_y) / space.scale_y};
}

/*
 * Keeps a client's pointer where it was put, when its space or the screen has changed. If only the
 * camera has moved, its trail also stays where it was in the world.
 */
static void follow_space(struct scene *scene, struct pointer *pointer)
{
	if (!pointer->by_client)
		return;

	struct space_transform now =
		spaces_transform_on(scene, pointer->look.space, pointer->look.screen);
	struct space_transform was = pointer->transform;
	struct goo_point point = resolve_wanted(scene, pointer);
	struct goo_point shift = {now.scroll.x - was.scroll.x, now.scroll.y - was.scroll.y};
	bool scrolled = (shift.x != 0 || shift.y != 0) && now.scale_x == was.scale_x &&
			now.scale_y == was.scale_y;

	if (!scrolled && point.x == pointer->x && point.y == pointer->y)
		return;
	object_table_edit(pointers_table(scene), pointer);
	pointer->transform = now;
	pointer->x = point.x;
	pointer->y = point.y;
	if (scrolled)
		goo_shift(&pointer->goo, shift, point);
	else
		goo_gather(&pointer->goo, point);
}

void pointers_follow_spaces(struct scene *scene)
{
	struct pointers *pointers = pointers_of(scene);

	if (pointers->spaces_revision != spaces_of(scene)->table.revision)
		FOR_EACH_OBJECT(struct pointer, pointer, &pointers->table)
			follow_space(scene, pointer);
	pointers->spaces_revision = spaces_of(scene)->table.revision;
}

static void screen_changed(struct scene *scene)
{
	struct pointers *pointers = pointers_of(scene);
	double scale_x = (double)scene->screen.width / pointers->screen.width;
	double scale_y = (double)scene->screen.height / pointers->screen.height;

	pointers->screen = scene->screen;
	FOR_EACH_OBJECT(struct pointer, pointer, &pointers->table) {
		object_table_edit(&pointers->table, pointer);
		inherit_look(pointers, pointer);
		follow_space(scene, pointer);
		if (!pointer->by_client)
			jump(pointer,
			     (struct goo_point){pointer->x * scale_x, pointer->y * scale_y});
	}
}

int64_t pointer_hides_at_ns(const struct pointer *pointer)
{
	if (!pointer->present || pointer->look.hide_after_ns == 0)
		return NEVER;
	return pointer->active_ns + pointer->look.hide_after_ns;
}

int64_t pointer_dwells_at_ns(const struct pointer *pointer)
{
	return pointer->dwelling && pointer->look.dwell_ns
		       ? pointer->rest_ns + pointer->look.dwell_ns
		       : NEVER;
}

static void advance(struct scene *scene, int64_t from_ns)
{
	struct pointers *pointers = pointers_of(scene);
	int64_t ticks = goo_ticks_until(scene->now_ns) - goo_ticks_until(from_ns);

	pointers_follow_spaces(scene);
	FOR_EACH_OBJECT(struct pointer, pointer, &pointers->table) {
		if (pointer_hides_at_ns(pointer) <= scene->now_ns) {
			object_table_edit(&pointers->table, pointer);
			pointer_set_present(pointer, false);
		}
		goo_tick(&pointer->goo, &pointer->look.shape, ticks);
		for (int finger = 0; finger < pointer->finger_count; finger++)
			goo_tick(&pointer->fingers[finger].goo, &pointer->look.shape, ticks);
	}
}

static int64_t next_wake_ns(const struct scene *scene)
{
	int64_t wake_ns = NEVER;

	FOR_EACH_OBJECT(const struct pointer, pointer, pointers_table(scene)) {
		wake_ns = MIN(wake_ns, pointer_hides_at_ns(pointer));
		wake_ns = MIN(wake_ns, pointer_dwells_at_ns(pointer));
	}
	return wake_ns;
}

struct change {
	struct scene *scene;
	const struct options *options;
	uint64_t owner;
};

static int apply_change(void *object, void *data)
{
	const struct change *change = data;
	struct pointer *pointer = object;

	object_table_edit(pointers_table(change->scene), pointer);

	bool had_dwell = pointer->look.dwell_ns != 0;
	pointer_look_set(&pointer->look, change->options);
	pointer->dwelling &= had_dwell;
	if (options_get(change->options, POINTER_OPTION_RADIUS))
		inherit_look(pointers_of(change->scene), pointer);
	pointer_set_present(pointer, pointer->present);
	scene_set_owner(change->scene, &pointer->object,
			options_get(change->options, POINTER_OPTION_OWNED), change->owner);
	if (options_get(change->options, POINTER_OPTION_HIDE_AFTER))
		pointer->active_ns = change->scene->now_ns;
	if (!had_dwell)
		pointer->rest.x = INFINITY; /* so that the next move counts, however small */
	if (options_get(change->options, POINTER_OPTION_SPACE) ||
	    options_get(change->options, POINTER_OPTION_SCREEN))
		follow_space(change->scene, pointer);
	return 0;
}

int pointers_set(struct scene *scene, const char *pattern, const struct options *options,
		 uint64_t owner, struct problem *problem)
{
	struct change change = {scene, options, owner};
	int error = spaces_choose(scene, options_get(options, POINTER_OPTION_SPACE), NULL, problem);

	if (error)
		return error;
	if (!text_is_pattern(pattern) && !pointers_edit(scene, pattern, problem))
		return -E2BIG;
	return object_table_each(pointers_table(scene), pattern, apply_change, &change, problem);
}

int pointers_move(struct scene *scene, const char *name, struct point point,
		  const struct options *options, uint64_t owner, struct problem *problem)
{
	int error = pointers_set(scene, name, options, owner, problem);

	if (error)
		return error;

	struct pointer *pointer = pointers_edit(scene, name, problem);
	follow_space(scene, pointer);
	pointer->transform = spaces_transform_on(scene, pointer->look.space, pointer->look.screen);
	pointer->by_client = true;
	pointer->wanted = point;
	pointer->by_draw_client = scene->undo_log.by_draw_client;
	pointer_go(scene, pointer, resolve_wanted(scene, pointer));
	return 0;
}

void pointers_tap(struct scene *scene, const char *name, bool click)
{
	struct pointer *pointer = pointers_edit(scene, name, NULL);

	pointer->squash_then = 1;
	pointer->press_changed_ns = scene->now_ns;
	pointer->active_ns = scene->now_ns;
	pointer->dwelling = false;
	pointer->click_waits = click;
}

bool pointers_take_click(struct scene *scene, const char *name)
{
	struct pointer *pointer = object_table_find(pointers_table(scene), name);
	bool waits = pointer->click_waits;

	pointer->click_waits = false;
	return waits;
}

static void clear(struct scene *scene, const char *pattern)
{
	object_table_remove_matching(pointers_table(scene), pattern, NULL);
}

static void drop_owner(struct scene *scene, uint64_t owner)
{
	object_table_drop_owner(pointers_table(scene), owner);
}

static void apply_sections(struct scene *scene)
{
	struct pointers *pointers = pointers_of(scene);

	FOR_EACH_OBJECT(struct pointer, pointer, &pointers->table) {
		object_table_edit(&pointers->table, pointer);
		inherit_look(pointers, pointer);
		follow_space(scene, pointer);
	}
}

void pointers_configure(struct scene *scene, const char *name, const struct options *options)
{
	struct object_table *sections = &pointers_of(scene)->sections;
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
	object_table_remove_matching(&pointers_of(scene)->sections, "*", NULL);
	apply_sections(scene);
}

/* What mice, light guns and touch panels do. */

static struct goo_point keep_on_screen(const struct screen *screen, double x, double y)
{
	return (struct goo_point){fmin(fmax(x, 0), screen->width - 1),
				  fmin(fmax(y, 0), screen->height - 1)};
}

static const struct screen *screen_of(const struct scene *scene, const struct pointer *pointer)
{
	return spaces_screen(scene, pointer->look.space, pointer->look.screen);
}

/* A device that points at places covers the main screen, and so the whole of any other. */
static struct goo_point to_own_screen(const struct scene *scene, const struct pointer *pointer,
				      double x, double y)
{
	const struct screen *screen = screen_of(scene, pointer);

	return keep_on_screen(screen, x * ((double)screen->width / scene->screen.width),
			      y * ((double)screen->height / scene->screen.height));
}

static void place(struct scene *scene, struct pointer *pointer, double x, double y)
{
	struct goo_point rest = pointer->rest;

	pointer->by_client = false;
	pointer_go(scene, pointer, keep_on_screen(screen_of(scene, pointer), x, y));
	/* After a mere tremor, it still rests where the client put it. */
	pointer->by_draw_client &= pointer->rest.x == rest.x && pointer->rest.y == rest.y;
}

void pointers_nudge(struct scene *scene, const char *name, double dx, double dy)
{
	struct pointer *pointer = dx != 0 || dy != 0 ? pointers_edit(scene, name, NULL) : NULL;

	if (pointer)
		place(scene, pointer, pointer->x + dx, pointer->y + dy);
}

void pointers_place(struct scene *scene, const char *name, double x, double y)
{
	struct pointer *pointer = pointers_edit(scene, name, NULL);

	if (!pointer)
		return;

	struct goo_point point = to_own_screen(scene, pointer, x, y);
	place(scene, pointer, point.x, point.y);
}

double pointer_squash(const struct pointer *pointer, int64_t now_ns)
{
	double travel = (double)(now_ns - pointer->press_changed_ns) / SQUASH_NS;

	return pointer->pressed ? fmin(pointer->squash_then + travel, 1)
				: fmax(pointer->squash_then - travel, 0);
}

void pointers_press(struct scene *scene, const char *name, bool down)
{
	struct pointer *pointer = object_table_find(pointers_table(scene), name);

	if (!pointer)
		return;
	pointer->squash_then = pointer_squash(pointer, scene->now_ns);
	pointer->press_changed_ns = scene->now_ns;
	pointer->pressed = down;
	pointer->dwelling &= !down;
	pointer->active_ns = scene->now_ns;
}

static struct finger *find_finger(const struct pointer *pointer, int id)
{
	for (int i = 0; i < pointer->finger_count; i++)
		if (pointer->fingers[i].id == id)
			return &pointer->fingers[i];
	return NULL;
}

static struct finger *add_finger(struct pointer *pointer, int id, struct goo_point point)
{
	if (pointer->finger_count == POINTER_FINGERS_MAX)
		return NULL;
	pointer->fingers = memory_resize(pointer->fingers, (size_t)pointer->finger_count + 1,
					 sizeof(struct finger));

	struct finger *finger = &pointer->fingers[pointer->finger_count++];
	finger->id = id;
	pointer->dwelling = false;
	goo_gather(&finger->goo, point);
	return finger;
}

static void follow_oldest_finger(struct scene *scene, struct pointer *pointer)
{
	struct goo_point point = pointer->fingers[0].goo.head;

	place(scene, pointer, point.x, point.y);
}

void pointers_touch(struct scene *scene, const char *name, int finger_id, double x, double y)
{
	struct pointer *pointer = pointers_edit(scene, name, NULL);

	if (!pointer)
		return;

	struct goo_point point = to_own_screen(scene, pointer, x, y);
	struct finger *finger = find_finger(pointer, finger_id);
	if (!finger)
		finger = add_finger(pointer, finger_id, point);
	if (!finger)
		return;
	finger->goo.head = point;
	follow_oldest_finger(scene, pointer);
}

void pointers_lift(struct scene *scene, const char *name, int finger_id)
{
	struct pointer *pointer = object_table_find(pointers_table(scene), name);
	struct finger *finger = pointer ? find_finger(pointer, finger_id) : NULL;

	if (!finger)
		return;
	object_table_edit(pointers_table(scene), pointer);
	pointer->finger_count--;
	memmove(finger, finger + 1,
		(size_t)(pointer->fingers + pointer->finger_count - finger) * sizeof(*finger));
	if (pointer->finger_count == 0)
		pointer_set_present(pointer, false);
	else if (pointer->present)
		follow_oldest_finger(scene, pointer);
}

const struct scene_kind pointer_kind = {
	.size = sizeof(struct pointers),
	.tables = {{offsetof(struct pointers, table), .type = &pointer_type},
		   {offsetof(struct pointers, sections), .type = &section_type}},
	.init = init,
	.advance = advance,
	.next_wake_ns = next_wake_ns,
	.screen_changed = screen_changed,
	.clear = clear,
	.drop_owner = drop_owner,
};
