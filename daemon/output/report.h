/* What the display's thread knows, in a form that can be copied to the loop's. */
#pragma once

#include "daemon/output/layout.h"
#include "daemon/output/reason.h"

enum route {
	ROUTE_NONE,
	ROUTE_HEADLESS,
	ROUTE_PLANE,
	ROUTE_FBDEV,
	ROUTE_PRIMARY,
};

/* How the daemon came by the right to place its plane. */
enum authority {
	AUTHORITY_NONE,
	AUTHORITY_LENT,
	AUTHORITY_LEASED,
	AUTHORITY_TAKEN,
};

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
	int card_number;
	uint32_t connector_id;
	uint32_t crtc_id;
	uint32_t plane_id;
	int overlay_count; /* the planes that could carry the overlay */
	int lend_error;    /* what became of the last lease that was lent */
};

const char *route_name(enum route route);
const char *authority_name(enum authority authority);
