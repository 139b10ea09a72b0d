/* Whether a Wayland or X11 session has the screen, in which ooze-window could show the overlay. */
#pragma once

#include <stdbool.h>

struct desktop_session {
	const char *description; /* NULL if there is none */
	bool takes_window;       /* as far as is known */
};

/* Looks at who has the card open, and then at the caller's environment. `card` may be NULL. */
struct desktop_session session_find(const char *card);
