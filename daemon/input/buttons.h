/* Turns the presses of keys into those of [button] sections: debounce, chords, sequences, holds. */
#pragma once

#include "daemon/input/device.h"

/* Follows `input->settings`. What a button with the same name and keys had seen is carried over. */
void buttons_configure(struct input *input);
void buttons_finish(struct input *input);

/* A key changes; not for repeats. The time is the kernel's, so being late changes no verdict. */
void buttons_key(struct device *device, unsigned code, bool down, int64_t time_us);

/* Presses those whose keys have been held for long enough. */
void buttons_advance(struct input *input, int64_t now_us);

/* When that is next needed, or NEVER. */
int64_t buttons_next_hold_us(const struct input *input);

/* Appends the names of the buttons of which the device has a key, with commas between. */
void buttons_list(const struct device *device, struct buffer *names);
