/* Why the overlay cannot be seen. */
#pragma once

enum reason {
	REASON_NONE,
	REASON_HEADLESS,
	REASON_NO_DEVICE,
	REASON_NO_PERMISSION,
	REASON_NO_SCREEN,
	REASON_SCREEN_OFF,
	REASON_NO_PICTURE,
	REASON_NO_PROGRAM,
	REASON_NO_FBDEV,
	REASON_COVERED,
	REASON_NO_PLANE,
	REASON_PLANES_BUSY,
	REASON_NO_MASTER,
	REASON_NO_LEASE,
	REASON_LEASE_FAILED,
	REASON_REFUSED,
	REASON_CONTESTED,
	REASON_OCCUPIED,
	REASON_CROPPED,
	REASON_IDLE,
	REASON_PENDING,
};

/* The word in `status`, which scripts rely on. */
const char *reason_name(enum reason reason);

/* The same for people, as a clause. */
const char *reason_detail(enum reason reason);
