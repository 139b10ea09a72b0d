#include "daemon/input/contact.h"

#include <stdio.h>

#include "daemon/memory.h"
#include "daemon/scene/pointer/pointer.h"
#include "daemon/scene/timer/timers.h"
#include "protocol/field.h"

bool contacts_time_is_paid(const struct contacts *contacts)
{
	FOR_EACH_OBJECT(const struct timer, timer, timers_table(contacts->scene))
		if (timer->options.metered && timer_is_ticking(timer))
			return true;
	return false;
}

enum modal contacts_modal(const struct contacts *contacts)
{
	if (contacts->route == CONTACTS_UNSEEN)
		return MODAL_NO;

	enum modal trusted = view_modal(contacts->view, false);
	enum modal any = view_modal(contacts->view, true);
	return any == trusted || contacts_time_is_paid(contacts) ? trusted : any;
}

bool contacts_area_keeps(const struct contacts *contacts, const struct press_area *area)
{
	return contacts->route != CONTACTS_UNSEEN &&
	       !(area->by_draw_client && contacts_time_is_paid(contacts));
}

bool contacts_kept_at(const struct contacts *contacts, double x, double y)
{
	const struct press_area *area = view_pressable_at(contacts->view, x, y);

	return contacts_modal(contacts) != MODAL_NO ||
	       (area && contacts_area_keeps(contacts, area));
}

static void set_on_target(const struct contacts *contacts, struct contact *contact, bool on)
{
	if (on != contact->on_target)
		view_set_pressed(contacts->view, &contact->target, on);
	contact->on_target = on;
}

void contact_begin(const struct contacts *contacts, struct contact *contact, const char *pointer,
		   double x, double y, bool can_keep)
{
	const struct press_area *area = view_pressable_at(contacts->view, x, y);

	can_keep |= contacts->route == CONTACTS_HEADLESS;
	*contact = (struct contact){
		.down = true,
		.kept = can_keep && contacts_kept_at(contacts, x, y),
		.under_modal = contacts_modal(contacts) != MODAL_NO,
	};
	if (!area || !pointer || contacts->route == CONTACTS_UNSEEN ||
	    !(contact->kept || area->shared))
		return;
	contact->has_target = true;
	contact->target = *area;
	contact->x = x;
	contact->y = y;
	snprintf(contact->pointer, sizeof(contact->pointer), "%s", pointer);
	set_on_target(contacts, contact, true);
}

/*
 * A modal often goes at the first input, as an idle timer's warning does, and takes its buttons
 * along. So under a modal, the place where the target was still counts.
 */
void contact_move(const struct contacts *contacts, struct contact *contact, double x, double y)
{
	if (!contact->down || !contact->has_target)
		return;

	const struct press_area *area = view_pressable_at(contacts->view, x, y);
	const struct box *was = &contact->target.box;
	bool in_place = x >= was->left && x < was->right && y >= was->top && y < was->bottom;

	contact->x = x;
	contact->y = y;
	set_on_target(contacts, contact,
		      (area && area->id == contact->target.id) ||
			      (contact->under_modal && in_place));
}

void contact_cancel(const struct contacts *contacts, struct contact *contact)
{
	set_on_target(contacts, contact, false);
	contact->down = false;
}

const char *contact_end(const struct contacts *contacts, struct contact *contact)
{
	struct buffer fields = {0};

	/* The target may have moved, or gone. */
	contact_move(contacts, contact, contact->x, contact->y);

	bool pressed = contact->on_target;
	contact_cancel(contacts, contact);
	if (!pressed)
		return NULL;
	field_text(&fields, "name", contact->target.name);
	field_text(&fields, "kind", contact->target.kind);
	field_text(&fields, "pointer", contact->pointer);

	const struct pointer *pointer = pointers_find(contacts->scene, contact->pointer);
	struct object about = {.is_tainted = contact->target.is_tainted ||
					     (pointer && pointer->by_draw_client)};
	memcpy(about.name, contact->target.name, sizeof(about.name));
	scene_emit_about(contacts->scene, EVENT_PRESS, &about, memory_check(fields.data));
	buffer_finish(&fields);
	return contact->target.name;
}

const char *contact_tap(const struct contacts *contacts, struct contact *contact,
			const char *pointer)
{
	const struct pointer *at = pointers_find(contacts->scene, pointer);

	contact_begin(contacts, contact, pointer, at->x, at->y, true);
	pointers_tap(contacts->scene, pointer, !contact->kept && !at->by_draw_client);
	return contact_end(contacts, contact);
}
