/* Opens a device, gives it a reader, keeps it in step with the settings, and closes it. */
#pragma once

#include "daemon/input/device.h"

struct device *device_create(struct input *input, const struct identity *identity);
void device_destroy(struct device *device);

/* Follows a change of its identity or the settings. */
void device_update(struct device *device);
void device_follow_screen(struct device *device);
