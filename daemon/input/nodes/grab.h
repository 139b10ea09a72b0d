/*
 * Takes an event node from its other readers with EVIOCGRAB, and gives it back, so that they see no
 * half contact, stuck key or stale position. Both steps write events to the node, which the kernel
 * treats as the device's own.
 *
 * `events` is the descriptor that we read, and that holds the grab. `control` is a second one, open
 * for writing: asking which keys are down discards the unread key events of whoever asks.
 */
#pragma once

#include <stdbool.h>

/*
 * Whatever is down is first released, for the others only. Say if something is known to be down:
 * that saves a slow second try. For a gamepad, `sticks` is the descriptor from which we read its
 * axes, and those are centred too; otherwise it is -1. -EBUSY says that another program has the
 * grab.
 */
int grab_take(int events, int control, int sticks, bool something_is_down);

/* Waits a moment for all to be released, and then for the kernel: call it off the loop's thread. */
void grab_give_back(int events, int control, bool has_sticks);
