#include "daemon/input/window-input.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/input/policy.h"
#include "daemon/memory.h"
#include "daemon/output/window/window.h"
#include "daemon/scene/pointer/keepers.h"
#include "daemon/scene/pointer/pointer.h"
#include "daemon/scene/timer/holds.h"

/* An X11 window that has left the picture to a plane still has the pointer, and takes input. */
enum contact_route window_input_route(const struct report *status)
{
	if (status->route == ROUTE_HEADLESS)
		return CONTACTS_HEADLESS;
	if (status->reason != REASON_NONE)
		return CONTACTS_UNSEEN;
	if (status->has_pointer || status->route == ROUTE_WAYLAND || status->route == ROUTE_X11 ||
	    status->route == ROUTE_PREVIEW)
		return CONTACTS_BY_WINDOW;
	return CONTACTS_BY_DEVICES;
}

static void take_contact(struct contact *contact, const struct contacts *contacts,
			 const struct session_pointer *event)
{
	if (event->phase == WINDOW_MOVE)
		contact_move(contacts, contact, event->x, event->y);
	else if (event->phase == WINDOW_UP)
		contact_end(contacts, contact);
	else
		contact_cancel(contacts, contact);
	if (event->phase == WINDOW_DOWN)
		contact_begin(contacts, contact, DEFAULT_POINTER, event->x, event->y, true);
}

void window_input_take(struct window_input *input, const struct contacts *contacts,
		       const struct session_pointer *event)
{
	if (event->type == WINDOW_CONTACT)
		take_contact(&input->slots[event->slot], contacts, event);
	if (event->type == WINDOW_POINTER) {
		pointers_place(contacts->scene, DEFAULT_POINTER, event->x, event->y);
		pointers_press(contacts->scene, DEFAULT_POINTER, event->pressed);
	}
	if (event->counts_as_input)
		timers_activity(contacts->scene);
}

static int32_t to_pixel(double position, int size, int pixels)
{
	return (int32_t)ceil(fmin(fmax(position / size, 0), 1) * pixels - 1e-6);
}

static void init_with_pressables(pixman_region32_t *region, const struct contacts *contacts)
{
	const struct screen *screen = &contacts->scene->screen;
	size_t count;
	const struct press_area *areas = view_pressables(contacts->view, &count);
	pixman_box32_t *boxes = memory_new((count + 1) * sizeof(*boxes));
	int kept = 0;

	for (const struct press_area *area = areas; area < areas + count; area++)
		if (contacts_area_keeps(contacts, area))
			boxes[kept++] = (pixman_box32_t){
				to_pixel(area->box.left, screen->width, screen->columns),
				to_pixel(area->box.top, screen->height, screen->rows),
				to_pixel(area->box.right, screen->width, screen->columns),
				to_pixel(area->box.bottom, screen->height, screen->rows)};
	pixman_region32_init_rects(region, boxes, kept);
	free(boxes);
}

/* A frozen game's devices are grabbed too. The region also covers those that cannot be. */
void window_input_update(const struct contacts *contacts, struct output *output)
{
	const struct screen *screen = &contacts->scene->screen;
	pixman_region32_t region;

	if (contacts->route != CONTACTS_BY_WINDOW)
		pixman_region32_init(&region);
	else if (keepers_exist(contacts->scene) || contacts_modal(contacts) != MODAL_NO)
		pixman_region32_init_rect(&region, 0, 0, (unsigned)screen->columns,
					  (unsigned)screen->rows);
	else
		init_with_pressables(&region, contacts);
	window_set_input_region(output_backend(output, &window_backend), &region);
	pixman_region32_fini(&region);
}
