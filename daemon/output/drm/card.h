/* An open DRM card, of which the daemon is not master. */
#pragma once

#include <xf86drmMode.h>

#include "common/drm/drivers.h"
#include "common/drm/planes.h"
#include "common/drm/sysfs.h"

struct card {
	int fd;
	int number;
	char path[32];
	char driver[32];
	const struct driver *quirks;
	bool self_refresh_is_off;
	bool atomic;
	struct planes planes;
};

/* A connector, and the CRTC behind it. */
struct head {
	uint32_t connector_id; /* 0 if there is no such connector */
	char name[32];
	int order; /* its place among the card's connectors, from 0 */
	bool connected;
	bool asleep;
	bool is_panel;
	bool has_margins;
	uint32_t crtc_id; /* 0 if it has none */
	unsigned crtc_index;
	int width; /* 0 with no mode */
	int height;
	int64_t period_ns;
	uint32_t framebuffer_id; /* what the primary plane shows */
};

/* The planes on which others have a picture on one CRTC. Bits and zpos go by the planes' index. */
struct plane_stack {
	uint64_t used;
	bool has_overlays;
	uint64_t zpos_known;
	uint64_t zpos[PLANES_MAX];
};

/* Opening an idle card makes the caller its master for a moment, so do it rarely. */
int card_open(const struct sysfs_card *entry, struct card **opened);
void card_close(struct card *card);

/* Opens the card again, and returns the descriptor if that made it master, else -EBUSY. */
int card_take_master(const struct card *card);

bool card_is_gone(const struct card *card);
bool card_has_overlay(const struct card *card);

bool head_is_in_scope(const struct head *head, enum driver_scope scope);

/* Lists the connectors without probing them; returns how many. */
size_t card_list_heads(const struct card *card, struct head heads[SYSFS_CONNECTORS_MAX]);

/* Refreshes what comes from the CRTC, which is cheap enough to poll. */
void card_read_crtc(const struct card *card, struct head *head);

/* Cursor planes do not count. It keeps what is known of zpos. */
void card_read_stack(const struct card *card, const struct head *head, uint32_t own_framebuffer_id,
		     struct plane_stack *stack);

/* Whether a plane at this zpos is above the whole stack. */
bool card_is_on_top(const struct card *card, struct plane_stack *stack, const struct plane *plane,
		    uint64_t zpos);
