/* A framebuffer device, shared with the console or with a program that draws in it. */
#pragma once

#include <linux/fb.h>

#include "daemon/output/surface.h"

struct fbdev {
	int fd;
	char path[128];
	struct fb_var_screeninfo variable;
	struct fb_fix_screeninfo fixed;
	uint64_t revision; /* rises when the mode or the visible page changes */
};

int fbdev_open(const char *path, struct fbdev **opened);
void fbdev_close(struct fbdev *fbdev);

/* Fails once the device has gone. */
int fbdev_refresh(struct fbdev *fbdev);

bool fbdev_is_usable(const struct fbdev *fbdev);

/* The layout must be of the fbdev's size. `card` is for vblanks, and may be -1. */
int fbdev_make_surface(const struct fbdev *fbdev, const struct layout *layout, int card,
		       uint32_t crtc_id, struct surface **surface);

/* Puts the console on the screen, as the kernel would if the daemon did not hold the card open. */
int fbdev_restore_console(const struct fbdev *fbdev);

/* Paints it black if the console is on it. Any other picture there is a program's. */
void fbdev_clear_console(const struct fbdev *fbdev);
