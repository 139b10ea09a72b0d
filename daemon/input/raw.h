/*
 * What libinput will not or need not read, through libevdev: keyboards, gamepads, spinners with one
 * axis, and light guns that call themselves joysticks.
 */
#pragma once

#include "daemon/input/device.h"

/* Calls fail() with an errno when it can read no more; that may destroy the reader. */
struct raw *raw_create(struct device *device, void (*fail)(struct device *device, int cause));

/* Takes NULL. */
void raw_destroy(struct raw *raw);
