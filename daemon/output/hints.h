/* The only news that comes unasked: devices being plugged, and the card being opened or closed. */
#pragma once

#include <stdbool.h>

struct hints {
	struct udev *udev;
	struct udev_monitor *monitor;
	int plug_fd; /* either may be -1 */
	int use_fd;
	int watch;
};

void hints_init(struct hints *hints);
void hints_finish(struct hints *hints);

/* Watches this card in place of the last; the path may be empty. */
void hints_watch_card(struct hints *hints, const char *path);

/* Each reads what is waiting on its descriptor. The first says whether any of it mattered. */
bool hints_read_plugs(struct hints *hints);
void hints_read_uses(struct hints *hints);
