/*
 * What libinput will not or need not read, through libevdev: keyboards, gamepads, spinners with one
 * axis, and light guns that call themselves joysticks.
 */
#pragma once

#include "daemon/input/device.h"

struct raw *raw_create(struct device *device);

/* Takes NULL. */
void raw_destroy(struct raw *raw);
