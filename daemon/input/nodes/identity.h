/* What udev knows of a device. None of it needs the device to be opened. */
#pragma once

#include <libudev.h>
#include <stdbool.h>

#include "daemon/config/calibration.h"

struct identity {
	char syspath[512];
	char node[64];
	char name[256];
	char id[16];    /* vendor:product */
	char port[256]; /* the kernel's physical path, or failing that udev's */
	char udev_path[256];
	char output[64]; /* WL_OUTPUT: the monitor that compositors map it to */
	bool initialized;
	bool pointer;  /* udev calls it a mouse, touch device or tablet */
	bool touchpad; /* its axes are absolute, but its motion is relative */
	bool sensor;
	bool shunned; /* LIBINPUT_IGNORE_DEVICE */
	bool calibrated;
	struct calibration calibration; /* LIBINPUT_CALIBRATION_MATRIX */
};

/* Returns false if it is not an event node. */
bool identity_read(struct identity *identity, struct udev_device *device);

/*
 * Whether it has no hardware behind it, as far as the kernel knows: uinput's devices, and those of
 * some GPIO drivers. A Bluetooth pad, under /sys/devices/virtual/misc/uhid, is real.
 */
bool identity_is_virtual(const struct identity *identity);

/* Whether the pattern matches its name, vendor:product or port, in any letter case. */
bool identity_matches(const struct identity *identity, const char *pattern);
