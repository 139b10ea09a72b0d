/*
 * What differs between DRM drivers, and cannot be asked of the card. It was read in their source;
 * docs/display.md has the reasons.
 */
#pragma once

#include <stdbool.h>

/* Where a rule holds. */
enum driver_scope {
	DRIVER_NEVER,
	DRIVER_ON_PANELS,    /* on a built-in panel, which may refresh itself */
	DRIVER_WITH_MARGINS, /* on a connector whose TV margins are set */
	DRIVER_ALWAYS,
};

struct driver {
	const char *name;       /* by DRM_IOCTL_VERSION */
	const char *sysfs_name; /* if that is another */

	/* DIRTYFB is cheap. Elsewhere it is absent, or a commit that would cost the program frames.
	 */
	bool takes_dirtyfb;
	/* New pixels may not show without DIRTYFB. */
	enum driver_scope needs_dirtyfb;
	/* Unless these bits of this module parameter have switched self-refresh off. */
	const char *self_refresh_parameter;
	unsigned long self_refresh_off_bits;

	/* A plane that lies outside the program's next mode would fail that commit. */
	enum driver_scope needs_origin;
	/* Each pixel of a plane counts against a limit that the program shares. */
	bool crops;
	/* TEST_ONLY stalls the program's flips. */
	bool has_costly_tests;
	/* On this device-tree board the overlay planes lie beneath the primary, and do not say so.
	 */
	const char *underlay_board;
};

/* By either name, in any letter case. An unknown driver has no name, and no peculiarity. */
const struct driver *driver_find(const char *name);
