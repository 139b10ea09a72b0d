/*
 * What one screen shows of the scene's timers, texts, pictures, boxes and gauges, and where. A
 * layout reads the scene and never changes it. Drawing, `get` and input all read its result.
 */
#pragma once

#include "daemon/view/place.h"

/* Something pressable. It is a copy, and stays valid while the scene changes. */
struct press_area {
	uint64_t id;
	const char *kind;
	char name[LIMIT_NAME_BYTES + 1];
	struct box box;
	bool shared;         /* the program may get the contact too */
	bool by_draw_client; /* a client of the draw socket made it, or has changed it */
	bool is_tainted;     /* as in struct object */
};

struct view *view_create(void);
void view_destroy(struct view *view);

/*
 * Brings fades and glides up to the scene's time, and places all that is on the screen. `query`,
 * which may be NULL, names objects to place even if they are not. The result is valid until the
 * scene changes.
 */
const struct view_layout *view_lay_out(struct view *view, const struct scene *scene,
				       const struct measurer *measurer,
				       const struct layout_query *query);

/* An object that the last layout's query named. */
const struct placed *view_find(const struct view *view, enum placed_kind kind, const char *name);

/* The rest is for input, and is as of the last layout. A panel's contents count as the panel. */

/* The topmost, or NULL. */
const struct press_area *view_pressable_at(const struct view *view, double x, double y);

/* Lowest first. */
const struct press_area *view_pressables(const struct view *view, size_t *count);

/* The most that any object on show keeps from the program. */
enum modal view_modal(const struct view *view, bool with_draw_clients);

/* Gives an object its pressed look, or takes it back. The calls are counted, so they must pair. */
void view_set_pressed(struct view *view, const struct press_area *area, bool down);
