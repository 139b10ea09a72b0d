/* What a device's events do, whichever library read them. Positions run from 0 to 1. */
#pragma once

#include "daemon/input/device.h"

void actions_move(struct device *device, struct position motion);
void actions_aim(struct device *device, struct position position);
void actions_scroll(struct device *device, unsigned axis, double clicks);

/* A finger lands or moves. `slot` tells the device's fingers apart, and `id` all fingers. */
void actions_touch(struct device *device, unsigned slot, int id, struct position position);

/* A finger that is cancelled, as a palm is, presses nothing. */
void actions_lift(struct device *device, unsigned slot, bool cancelled);

/* A key or button changes; not for repeats. */
void actions_key(struct device *device, unsigned code, bool down, int64_t time_us);

/* Something else that a person did. */
void actions_count(struct device *device);

/* Cancels the device's fingers and buttons, and finishes the changes. */
void actions_let_go(struct device *device);

/* Whether a session's cursor, and not the ordinary pointing devices, moves the pointer `main`. */
bool actions_follow_session(const struct input *input);
