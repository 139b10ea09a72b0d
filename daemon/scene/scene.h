/*
 * All that the daemon knows and shows: pure state, stepped by a time that is passed in. The core
 * keeps the clock, the transaction and the events. The objects belong to the kinds, which it knows
 * only as the rows of a table (kinds.c).
 *
 * Inside a transaction every change is in the undo log and every event is held back, so a rollback
 * leaves no trace. Time stands still there.
 */
#pragma once

#include "common/buffer.h"
#include "daemon/scene/object-table.h"
#include "daemon/screen.h"
#include "protocol/event.h"

struct scene_event {
	enum event_type type;
	const char *name;   /* what a watcher's pattern is matched against */
	const char *fields; /* each with a space before it, as field.h writes them */
	int64_t date_ns;
	struct cause cause;
};

struct scene;

/* An object table in a kind's state. The core makes it, and ends it. */
struct kind_table {
	size_t offset;
	const struct object_type *type;
	bool no_undo; /* no rollback changes it */
};

/* What the core asks of a kind of object. All but the size may be left out. */
struct scene_kind {
	size_t size;                 /* of what scene_state() returns, which starts as zeroes */
	struct kind_table tables[5]; /* ends in zeroes */
	void (*init)(struct scene *scene);   /* after its tables are made */
	void (*finish)(struct scene *scene); /* after they are ended */
	void (*advance)(struct scene *scene, int64_t from_ns);
	int64_t (*next_wake_ns)(const struct scene *scene);
	void (*settle)(struct scene *scene);
	void (*screen_changed)(struct scene *scene);
	void (*clear)(struct scene *scene, const char *pattern);
	void (*drop_owner)(struct scene *scene, uint64_t owner);
	void (*date_changed)(struct scene *scene); /* by a step, or by a new time zone */
};

#define SCENE_KINDS_MAX 16

enum unkept_case {
	UNKEPT_ALONE,
	UNKEPT_UNDER_MODAL,
	UNKEPT_OF_DRAW_CLIENT,
	UNKEPT_CASE_COUNT,
};

struct scene {
	int64_t now_ns;         /* starts at 0 */
	int64_t date_offset_ns; /* added to that, it gives the time since 1970 */
	struct screen screen;   /* the main one; but see scene_seen_on() */
	size_t screen_index;    /* of that one */
	struct named_screen {
		char name[LIMIT_NAME_BYTES + 1]; /* empty if there is none with this index */
		struct screen screen;
	} screens[LIMIT_SCREENS];
	struct undo_log undo_log;
	const struct scene_kind *const *kinds;
	void *states[SCENE_KINDS_MAX]; /* of each of those */
	uint64_t newest_owner;         /* no later connection has owned or held anything */

	/* Input sets these: what to do if a press could not be kept from the program, or NULL. */
	const char *unkept_advice[UNKEPT_CASE_COUNT];

	/* The listener must not change the scene. */
	void (*listener)(void *data, const struct scene_event *event);
	void *listener_data;
	struct buffer held_events;
};

/* `kinds` ends in NULL. They are created from the last back, and otherwise called in order. */
struct scene *scene_create(const struct screen *screen, const struct scene_kind *const *kinds);
void scene_destroy(struct scene *scene);

static inline void *scene_state(const struct scene *scene, const struct scene_kind *kind)
{
	size_t row = 0;

	while (scene->kinds[row] != kind)
		row++;
	return scene->states[row];
}

/* Since 1970. */
static inline int64_t scene_date_ns(const struct scene *scene)
{
	return scene->now_ns + scene->date_offset_ns;
}

/* The first is for the main screen, whose index is 0. An empty name removes a screen. */
void scene_set_screen(struct scene *scene, const struct screen *screen);
void scene_set_named_screen(struct scene *scene, size_t index, const char *name,
			    const struct screen *screen);

/* A screen's index, or -ENOENT with the right names. The empty name is the main screen's. */
int scene_find_screen(const struct scene *scene, const char *name, struct problem *problem);

/* The same objects, to be read as another screen shows them, until the scene next changes. */
struct scene scene_seen_on(const struct scene *scene, size_t index);

/* Steps the date. Not inside a transaction. */
void scene_set_date(struct scene *scene, int64_t date_ns);

/* Moves time on, never back. Not inside a transaction. */
void scene_advance(struct scene *scene, int64_t now_ns);

/* When state or events next need an advance, or NEVER. Drawing keeps its own time. */
int64_t scene_next_wake_ns(const struct scene *scene);

/* Emits what follows from changes made outside a transaction. */
void scene_settle(struct scene *scene);

/* Between begin and commit, changes can be undone and events are held back. */
void scene_begin(struct scene *scene);
void scene_commit(struct scene *scene);
void scene_rollback(struct scene *scene);

/* A point inside a transaction to go back to. */
struct scene_mark {
	size_t undo_count;
	size_t event_bytes;
};

struct scene_mark scene_mark(struct scene *scene);
void scene_rollback_to(struct scene *scene, struct scene_mark mark);

void scene_emit(struct scene *scene, enum event_type type, const char *name, const char *fields);

/* An event that has just a name. */
void scene_emit_named(struct scene *scene, enum event_type type, const char *name);

/* The same as scene_emit(), and the event is tainted if its object is. */
void scene_emit_about(struct scene *scene, enum event_type type, const struct object *object,
		      const char *fields);

/* Replaces the cause of what happens from now on, and returns the one to put back. */
struct cause scene_set_cause(struct scene *scene, struct cause cause);

/* Removes the matching objects that are not persistent. */
void scene_clear(struct scene *scene, const char *pattern);

/* Call when a connection comes to own or hold something. Returns `owner`. */
uint64_t scene_note_owner(struct scene *scene, uint64_t owner);

/* Applies the `owned` option, which may be NULL, of a request from this connection. */
void scene_set_owner(struct scene *scene, struct object *object, const struct value *owned,
		     uint64_t owner);

/* Removes what a connection owned, and releases its holds. */
void scene_drop_owner(struct scene *scene, uint64_t owner);
