/*
 * Which devices are grabbed, and when. A device is grabbed while it is forwarded, while a modal
 * keeps its kind of input, and while a game is frozen; and at no other time.
 */
#pragma once

#include "daemon/input/device.h"

/* Takes the socket of watchdog_start(). */
void keeping_start(struct input *input, int watchdog);
void keeping_finish(struct input *input);

/* Grabs and gives back, to suit the scene. Returns when to call it again at the latest, or NEVER.
 */
int64_t keeping_update(struct input *input, int64_t now_us);

/* Gives the device back for good, before it is closed. */
void keeping_stop(struct device *device);

/* Call it for each key that goes down. Ctrl+Alt+F1 and the like give that keyboard back. */
void keeping_key(struct device *device, unsigned code);
