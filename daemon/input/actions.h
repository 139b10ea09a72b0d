/* What a device's events do, whichever library read them. Positions run from 0 to 1. */
#pragma once

#include "daemon/input/device.h"

void actions_move(struct device *device, struct position motion);
void actions_aim(struct device *device, struct position position);
void actions_scroll(struct device *device, unsigned axis, double clicks);

/* A finger lands or moves. `slot` tells the device's fingers apart, and `id` all fingers. */
void actions_touch(struct device *device, unsigned slot, int id, struct position position);
void actions_lift(struct device *device, unsigned slot);

/* A key or button changes; not for repeats. */
void actions_key(struct device *device, unsigned code, bool down, int64_t time_us);

/* Something else that a person did. */
void actions_count(struct device *device);

/* A reader calls this when it has no more events for now. */
void actions_finish(struct input *input);

/* Lifts the device's fingers and buttons from its pointer, and finishes. */
void actions_let_go(struct device *device);

/* Whether a session's cursor, and not the ordinary pointing devices, moves the pointer `main`. */
bool actions_follow_session(const struct input *input);
