/*
 * Contacts: a finger from landing to lifting, or a click from its first button down to its last up.
 * Devices, windows, `pointer tap` and dwell all come through here, so one set of rules says what a
 * contact presses and whether the program may have it. That is decided once, when it begins.
 *
 * Whoever feeds a contact owns its struct, moves the pointer, counts it as input, and does the
 * keeping. Positions are the screen's. Call these as for any change to the scene: after
 * frame_loop_sync(), and with frame_loop_invalidate() to follow.
 */
#pragma once

#include "daemon/scene/scene.h"
#include "daemon/view/view.h"

/* How the overlay is shown, which settles who can keep a contact from the program. */
enum contact_route {
	CONTACTS_UNSEEN,     /* the overlay is not visible: nothing is pressed, or kept */
	CONTACTS_HEADLESS,   /* each counts as kept, and nothing is grabbed for it */
	CONTACTS_BY_DEVICES, /* by a grab */
	CONTACTS_BY_WINDOW,  /* by its input region; it feeds those of the devices that it hears */
};

/* What the contacts of one screen share. */
struct contacts {
	struct scene *scene;
	struct view *view;
	enum contact_route route;
};

/* All zeroes is one that is not down. */
struct contact {
	bool down;
	bool kept;        /* the program is to get none of it */
	bool under_modal; /* when it began */

	/* The rest is private. */
	bool has_target;
	bool on_target;
	struct press_area target;
	double x;
	double y;
	char pointer[LIMIT_NAME_BYTES + 1];
};

/* Whether a metered timer runs. Clients of the draw socket then keep nothing from the game. */
bool contacts_time_is_paid(const struct contacts *contacts);

/* The strongest modal that keeps input now. */
enum modal contacts_modal(const struct contacts *contacts);

/* Whether one of view_pressables() keeps its contacts now. */
bool contacts_area_keeps(const struct contacts *contacts, const struct press_area *area);

/* Whether a contact that began here now should be kept. */
bool contacts_kept_at(const struct contacts *contacts, double x, double y);

/*
 * `can_keep` says whether the caller is able to keep it from the program. If not, it presses only
 * what is `pressable=shared`. With no pointer, it presses nothing.
 */
void contact_begin(const struct contacts *contacts, struct contact *contact, const char *pointer,
		   double x, double y, bool can_keep);
void contact_move(const struct contacts *contacts, struct contact *contact, double x, double y);

/* Emits `press` if it is still on what it began on. Returns the name of that, or NULL. */
const char *contact_end(const struct contacts *contacts, struct contact *contact);

/* Ends it with no press. This and the two above do nothing to a contact that is not down. */
void contact_cancel(const struct contacts *contacts, struct contact *contact);

/*
 * A whole contact where the pointer is. One that is not kept clicks the program through a forwarded
 * device, unless a client of the draw socket put the pointer there. Returns as contact_end() does.
 */
const char *contact_tap(const struct contacts *contacts, struct contact *contact,
			const char *pointer);
