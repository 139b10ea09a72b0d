/* The input devices that exist, now and as they come and go, from udev. */
#pragma once

#include <uv.h>

#include "daemon/input/nodes/identity.h"

struct hotplug_listener {
	/* Also called for a device that is known already, when it may have changed. */
	void (*found)(void *data, const struct identity *identity);
	void (*lost)(void *data, const char *syspath);
	/* Announcements were dropped: forget devices that are gone. found() follows for the rest.
	 */
	void (*overrun)(void *data);
};

/* Calls found() for each present device before it returns. */
struct hotplug *hotplug_create(uv_loop_t *loop, const struct hotplug_listener *listener,
			       void *data);
void hotplug_destroy(struct hotplug *hotplug);
