/* The only news that comes unasked: devices being plugged, and the card being opened or closed. */
#pragma once

#include <stdbool.h>

struct device_events {
	struct udev *udev;
	struct udev_monitor *monitor;
	int plug_fd; /* either may be -1 */
	int use_fd;
	int watch;
};

void device_events_init(struct device_events *events);
void device_events_finish(struct device_events *events);

/* Watches this card in place of the last; the path may be empty. */
void device_events_watch_card(struct device_events *events, const char *path);

/* Each reads what is waiting on its descriptor. The first says whether any of it mattered. */
bool device_events_read_plugs(struct device_events *events);
void device_events_read_uses(struct device_events *events);
