/*
 * Grabs a relative device and repeats it as an absolute one, so that a program's clicks land under
 * the goo. The device is grabbed only while all that it does can be repeated, and the grab belongs
 * to the open file, so it ends with the daemon however that ends.
 */
#pragma once

#include "daemon/input/device.h"

/* Starts, stops or remakes it, to suit an active device's policy and the screen. */
void forward_update(struct device *device);
void forward_stop(struct device *device);

bool forward_is_working(const struct device *device);

/* Why it was asked for and is not working, or "". */
const char *forward_hindrance(const struct device *device);

/* These do nothing unless it is working. */
void forward_position(struct device *device);
void forward_key(struct device *device, unsigned code, bool down);
void forward_scroll(struct device *device, unsigned axis, double clicks);
