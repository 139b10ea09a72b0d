/* What a backend knows of its screen. A report owns no memory, so it can cross threads. */
#pragma once

#include "daemon/output/layout.h"

/* Why the overlay cannot be seen. */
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
	REASON_OBSCURED,
	REASON_SELF_REFRESH,
	REASON_OCCUPIED,
	REASON_CROPPED,
	REASON_CONSOLE,
	REASON_NO_CRTC,
	REASON_STALE,
	REASON_NO_WINDOW,
	REASON_WINDOW_HIDDEN,
	REASON_WINDOW_STALLED,
	REASON_IDLE,
	REASON_PENDING,
};

enum route {
	ROUTE_NONE,
	ROUTE_HEADLESS,
	ROUTE_PLANE,
	ROUTE_FBDEV,
	ROUTE_PRIMARY,
	ROUTE_WAYLAND,
	ROUTE_X11,
	ROUTE_PREVIEW,
};

/* How the daemon came by the right to place its plane. */
enum authority {
	AUTHORITY_NONE,
	AUTHORITY_LENT,
	AUTHORITY_LEASED,
	AUTHORITY_TAKEN,
};

#define CONNECTOR_LIST_BYTES 160

struct report {
	enum route route;
	enum reason reason;
	enum authority authority; /* the one in hand; a plane that is placed needs none */
	struct layout layout;
	int64_t period_ns;
	char card[32];
	char driver[32];
	char connector[32];
	char framebuffer[128];
	char connectors[CONNECTOR_LIST_BYTES]; /* the machine's, if none has the name asked for */
	int card_number;
	int connector_order;
	uint32_t connector_id;
	uint32_t crtc_id;
	uint32_t plane_id;
	int overlay_count;  /* the planes that could carry the overlay */
	bool has_pointer;   /* it calls point() */
	bool prefers_plane; /* a window that is visible, but harms the program beneath */
};

const char *reason_name(enum reason reason);   /* the word in `status`, which scripts rely on */
const char *reason_detail(enum reason reason); /* the same for people, as a clause */

/* The report's reason as a clause, with the right connectors if a wrong one was named. */
struct problem report_detail(const struct report *report);
const char *route_name(enum route route);
const char *authority_name(enum authority authority);
