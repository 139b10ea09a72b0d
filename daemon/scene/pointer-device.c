/* What mice, light guns and touch panels do to a pointer. */
#include <math.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/scene/pointer-private.h"

#define SQUASH_NS (80.0 * NS_PER_MS)

static struct goo_point keep_on_screen(const struct screen *screen, double x, double y)
{
	return (struct goo_point){fmin(fmax(x, 0), screen->width - 1),
				  fmin(fmax(y, 0), screen->height - 1)};
}

static void place(struct scene *scene, struct pointer *pointer, double x, double y)
{
	pointer->by_client = false;
	pointer_go(pointer, keep_on_screen(&scene->screen, x, y), scene->now_ns);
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

	if (pointer)
		place(scene, pointer, x, y);
}

double pointer_squash(const struct pointer *pointer, int64_t now_ns)
{
	double travel = (double)(now_ns - pointer->press_changed_ns) / SQUASH_NS;

	return pointer->pressed ? fmin(pointer->squash_then + travel, 1)
				: fmax(pointer->squash_then - travel, 0);
}

void pointers_press(struct scene *scene, const char *name, bool down)
{
	struct pointer *pointer = object_table_find(&scene->pointers->table, name);

	if (!pointer)
		return;
	pointer->squash_then = pointer_squash(pointer, scene->now_ns);
	pointer->press_changed_ns = scene->now_ns;
	pointer->pressed = down;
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
	struct goo_point point = keep_on_screen(&scene->screen, x, y);

	if (!pointer)
		return;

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
	struct pointer *pointer = object_table_find(&scene->pointers->table, name);
	struct finger *finger = pointer ? find_finger(pointer, finger_id) : NULL;

	if (!finger)
		return;
	object_table_edit(&scene->pointers->table, pointer);
	pointer->finger_count--;
	memmove(finger, finger + 1,
		(size_t)(pointer->fingers + pointer->finger_count - finger) * sizeof(*finger));
	if (pointer->finger_count == 0)
		pointer_set_present(pointer, false);
	else if (pointer->present)
		follow_oldest_finger(scene, pointer);
}
