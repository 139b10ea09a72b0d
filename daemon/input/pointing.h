/* Mice, touch panels, pens and light guns, read through libinput. */
#pragma once

#include "daemon/input/device.h"

/* Offers an opened device to libinput, and returns whether libinput now reads it. */
bool pointing_add(struct device *device);
void pointing_configure(struct device *device);
bool pointing_is_touch(const struct device *device);

/* Does nothing if libinput does not read the device. */
void pointing_remove(struct device *device);

/* Takes NULL. All devices must have been removed. */
void pointing_destroy(struct pointing *pointing);
