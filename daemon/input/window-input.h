/*
 * Input through a window. Its session gives it the contacts that begin in its input region, and
 * gives the program the rest, so no device needs to be grabbed.
 */
#pragma once

#include "daemon/input/contact.h"
#include "daemon/output/output.h"

/* All zeroes has no contact down. */
struct window_input {
	struct contact slots[WINDOW_CONTACTS_MAX];
};

/* Who keeps contacts from the program, while the overlay is shown as `status` says. */
enum contact_route window_input_route(const struct report *status);

/* Call it as contact.h says. */
void window_input_take(struct window_input *input, const struct contacts *contacts,
		       const struct session_pointer *event);

/* Tells the window what to keep now. Call it before the loop sleeps. */
void window_input_update(const struct contacts *contacts, struct output *output);
