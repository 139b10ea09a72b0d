/*
 * Repeats a grabbed device through uinput, leaving out what is kept from the program. A relative
 * device becomes an absolute one, so that a program's clicks land under the goo. A touch panel or a
 * gun gets a copy of itself. keeping.h does the grabbing, once all that it does can be repeated.
 */
#pragma once

#include "daemon/input/device.h"

/* Starts, stops or remakes it, to suit an active device's policy and the screen. */
void forward_update(struct device *device);
void forward_stop(struct device *device);

/* Call it when udev has announced a device, which may be this one's copy. */
void forward_check_copy(struct device *device);

/* Ready: it lacks only the grab. */
bool forward_is_ready(const struct device *device);
bool forward_is_working(const struct device *device);

/* The descriptor of a mirror that is ready, the first time that this is asked; otherwise -1. */
int forward_take_new_mirror(struct device *device);

/* Why an active device could not have it, whether or not that was asked for; or NULL. */
const char *forward_obstacle(const struct device *device);

/* Why it was asked for and cannot be had, or "". */
const char *forward_hindrance(const struct device *device);

/* Whether the program is to get this contact, which has just begun. */
bool forward_takes(const struct device *device, const struct contact *contact);

/* These do nothing unless it is working, and pass on only what the program may have. */
void forward_position(struct device *device);
void forward_key(struct device *device, unsigned code, bool down, bool is_click);
void forward_scroll(struct device *device, unsigned axis, double clicks);
void forward_touch(struct device *device, unsigned slot, struct position position);
void forward_lift(struct device *device, unsigned slot);

/* Clicks where its pointer is, if it can. */
bool forward_click(struct device *device);
