#include "daemon/scene/scene.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"

/* Room for more held events than this is given back after a large batch. */
enum {
	USUAL_EVENT_BYTES = 65536
};

/* Calls the function of that name of each kind that has one. */
#define CALL_KINDS(function, ...)                                                                  \
	for (const struct scene_kind *const *kind = scene->kinds; *kind; kind++)                   \
		if ((*kind)->function)                                                             \
	(*kind)->function(__VA_ARGS__)

static struct object_table *table_at(const struct scene *scene, size_t row,
				     const struct kind_table *table)
{
	return (void *)((char *)scene->states[row] + table->offset);
}

struct scene *scene_create(const struct screen *screen, const struct scene_kind *const *kinds)
{
	struct scene *scene = memory_new(sizeof(*scene));
	size_t count = 0;

	scene->screen = *screen;
	scene->screens[0] = (struct named_screen){MAIN_SCREEN, *screen};
	scene->kinds = kinds;
	while (kinds[count])
		count++;
	assert(count <= SCENE_KINDS_MAX);
	for (size_t row = count; row-- > 0;) {
		scene->states[row] = memory_new(kinds[row]->size);
		for (const struct kind_table *table = kinds[row]->tables; table->type; table++)
			object_table_init(table_at(scene, row, table), table->type,
					  table->no_undo ? NULL : &scene->undo_log);
		if (kinds[row]->init)
			kinds[row]->init(scene);
	}
	return scene;
}

void scene_destroy(struct scene *scene)
{
	if (!scene)
		return;
	scene->listener = NULL;
	for (size_t row = 0; scene->kinds[row]; row++) {
		const struct scene_kind *kind = scene->kinds[row];

		for (const struct kind_table *table = kind->tables; table->type; table++)
			object_table_finish(table_at(scene, row, table));
		if (kind->finish)
			kind->finish(scene);
		free(scene->states[row]);
	}
	undo_log_finish(&scene->undo_log);
	buffer_finish(&scene->held_events);
	free(scene);
}

void scene_set_screen(struct scene *scene, const struct screen *screen)
{
	scene_set_named_screen(scene, 0, MAIN_SCREEN, screen);
}

void scene_set_named_screen(struct scene *scene, size_t index, const char *name,
			    const struct screen *screen)
{
	struct named_screen named = {.screen = *screen};

	snprintf(named.name, sizeof(named.name), "%s", name);
	scene->screens[index] = named;
	scene->screen = scene->screens[0].screen;
	CALL_KINDS(screen_changed, scene);
	scene_settle(scene);
}

int scene_find_screen(const struct scene *scene, const char *name, struct problem *problem)
{
	char names[LIMIT_SCREENS * (LIMIT_NAME_BYTES + 2)] = MAIN_SCREEN;

	for (int i = 0; i < LIMIT_SCREENS; i++)
		if (*name == '\0' || strcmp(name, scene->screens[i].name) == 0)
			return i;
	for (int i = 1; problem && i < LIMIT_SCREENS; i++)
		if (*scene->screens[i].name)
			stpcpy(stpcpy(strchr(names, '\0'), ", "), scene->screens[i].name);
	return problem_set(problem, -ENOENT, "there is no screen '%s'; the screens are: %s", name,
			   names);
}

struct scene scene_seen_on(const struct scene *scene, size_t index)
{
	struct scene seen = *scene;

	if (index != scene->screen_index)
		seen.screen = scene->screens[index].screen;
	seen.screen_index = index;
	return seen;
}

void scene_advance(struct scene *scene, int64_t now_ns)
{
	int64_t from_ns = scene->now_ns;

	assert(!scene->undo_log.open);
	if (now_ns > from_ns)
		scene->now_ns = now_ns;

	struct cause outer = scene_set_cause(scene, (struct cause){0});
	CALL_KINDS(advance, scene, from_ns);
	scene_set_cause(scene, outer);
}

void scene_set_date(struct scene *scene, int64_t date_ns)
{
	struct cause outer = scene_set_cause(scene, (struct cause){0});

	tzset();
	scene->date_offset_ns = date_ns - scene->now_ns;
	CALL_KINDS(date_changed, scene);
	scene_set_cause(scene, outer);
}

struct cause scene_set_cause(struct scene *scene, struct cause cause)
{
	struct cause outer = scene->undo_log.cause;

	scene->undo_log.cause = cause;
	return outer;
}

int64_t scene_next_wake_ns(const struct scene *scene)
{
	int64_t first_ns = NEVER;

	for (const struct scene_kind *const *kind = scene->kinds; *kind; kind++) {
		int64_t wake_ns = (*kind)->next_wake_ns ? (*kind)->next_wake_ns(scene) : NEVER;

		if (wake_ns < first_ns)
			first_ns = wake_ns;
	}
	return first_ns;
}

void scene_settle(struct scene *scene)
{
	CALL_KINDS(settle, scene);
}

static void emit(struct scene *scene, enum event_type type, const char *name, const char *fields,
		 bool is_tainted)
{
	struct scene_event event = {type, name, fields, scene_date_ns(scene),
				    scene->undo_log.cause};

	event.cause.is_tainted |= is_tainted;
	if (!scene->listener)
		return;
	if (!scene->undo_log.open) {
		scene->listener(scene->listener_data, &event);
		return;
	}
	buffer_append(&scene->held_events, (uint8_t[]){(uint8_t)type, event.cause.is_tainted}, 2);
	buffer_append(&scene->held_events, name, strlen(name) + 1);
	buffer_append(&scene->held_events, fields, strlen(fields) + 1);
	if (scene->held_events.failed)
		memory_check(NULL);
}

void scene_emit(struct scene *scene, enum event_type type, const char *name, const char *fields)
{
	emit(scene, type, name, fields, false);
}

void scene_emit_about(struct scene *scene, enum event_type type, const struct object *object,
		      const char *fields)
{
	emit(scene, type, object->name, fields, object->is_tainted);
}

void scene_emit_named(struct scene *scene, enum event_type type, const char *name)
{
	char fields[sizeof(" name=") + LIMIT_NAME_BYTES];

	snprintf(fields, sizeof(fields), " name=%s", name);
	emit(scene, type, name, fields, false);
}

static void release_events(struct scene *scene)
{
	const struct buffer *held = &scene->held_events;

	for (size_t at = 0; at < held->length;) {
		enum event_type type = (uint8_t)held->data[at];
		bool is_tainted = held->data[at + 1];
		const char *name = held->data + at + 2;
		const char *fields = name + strlen(name) + 1;
		at = (size_t)(fields - held->data) + strlen(fields) + 1;
		emit(scene, type, name, fields, is_tainted);
	}
}

static void end_transaction(struct scene *scene)
{
	scene->undo_log.open = false;
	scene->undo_log.floor = 0;
	release_events(scene);
	if (scene->held_events.capacity > USUAL_EVENT_BYTES)
		buffer_finish(&scene->held_events);
	buffer_truncate(&scene->held_events, 0);
}

void scene_begin(struct scene *scene)
{
	assert(!scene->undo_log.open);
	scene->undo_log.open = true;
}

void scene_commit(struct scene *scene)
{
	undo_log_commit(&scene->undo_log);
	end_transaction(scene);
	scene_settle(scene);
}

void scene_rollback(struct scene *scene)
{
	scene_rollback_to(scene, (struct scene_mark){0});
	end_transaction(scene);
}

struct scene_mark scene_mark(struct scene *scene)
{
	scene->undo_log.floor = scene->undo_log.count;
	return (struct scene_mark){scene->undo_log.count, scene->held_events.length};
}

void scene_rollback_to(struct scene *scene, struct scene_mark mark)
{
	undo_log_undo_to(&scene->undo_log, mark.undo_count);
	scene->undo_log.floor = mark.undo_count;
	buffer_truncate(&scene->held_events, mark.event_bytes);
}

void scene_clear(struct scene *scene, const char *pattern)
{
	scene->undo_log.spares_configured = scene->undo_log.by_draw_client;
	CALL_KINDS(clear, scene, pattern);
	scene->undo_log.spares_configured = false;
}

uint64_t scene_note_owner(struct scene *scene, uint64_t owner)
{
	if (owner > scene->newest_owner)
		scene->newest_owner = owner;
	return owner;
}

void scene_set_owner(struct scene *scene, struct object *object, const struct value *owned,
		     uint64_t owner)
{
	if (owned)
		object->owner = owned->boolean ? scene_note_owner(scene, owner) : 0;
}

/* A script makes a connection for each request, and those must not each search the whole scene. */
void scene_drop_owner(struct scene *scene, uint64_t owner)
{
	if (owner > scene->newest_owner)
		return;
	CALL_KINDS(drop_owner, scene, owner);
	scene_settle(scene);
}
