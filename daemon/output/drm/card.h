/* An open DRM card, of which the daemon is not master. */
#pragma once

#include <xf86drmMode.h>

#include "common/drm/planes.h"
#include "common/drm/sysfs.h"

struct card {
	int fd;
	int number;
	char path[32];
	char driver[32];
	bool atomic;
	struct planes planes;
};

/* A connector, and the CRTC behind it. */
struct head {
	uint32_t connector_id; /* 0 if there is no such connector */
	char name[32];
	bool connected;
	bool asleep;
	uint32_t crtc_id; /* 0 if it has none */
	unsigned crtc_index;
	int width; /* 0 with no mode */
	int height;
	int64_t period_ns;
	uint32_t framebuffer_id; /* what the primary plane shows */
};

/* Opening an idle card makes the caller its master for a moment, so do it rarely. */
int card_open(const struct sysfs_card *entry, struct card **opened);
void card_close(struct card *card);

/* Opens the card again, and returns the descriptor if that made it master, else -EBUSY. */
int card_take_master(const struct card *card);

bool card_is_gone(const struct card *card);
bool card_has_overlay(const struct card *card);

/* Whether changed pixels must be announced, and can be without a commit. */
bool card_wants_flush(const struct card *card);

/* Lists the connectors without probing them; returns how many. */
size_t card_list_heads(const struct card *card, struct head heads[SYSFS_CONNECTORS_MAX]);

/* Refreshes what comes from the CRTC, which is cheap enough to poll. */
void card_read_crtc(const struct card *card, struct head *head);
