/* Looking at the overlay plane of /dev/dri/card0 from outside, as root. */
#pragma once

#include <stdint.h>

struct watcher {
	int card;
	uint32_t crtc;
	uint32_t plane; /* the topmost overlay, which is the one that the daemon takes on vkms */
};

/* Start no program during this call: on an idle card it is master for a moment. */
struct watcher watcher_open(void);

/* The overlay's framebuffer, if it is on the plane and as large as the mode; else 0. */
uint32_t watcher_find_overlay(const struct watcher *watcher);
