/*
 * A made-up card under the real libdrm, for what vkms cannot show. It replaces ioctl(), so every
 * descriptor is that card.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FAKE_PLANES_MAX 24
#define FAKE_HEADS_MAX 2

/* Objects are numbered from these, in the order of their tables. */
enum {
	FAKE_CONNECTOR = 10,
	FAKE_ENCODER = 20,
	FAKE_CRTC = 30,
	FAKE_PLANE = 100,
};

enum fake_property {
	FAKE_TYPE = 1,
	FAKE_IN_FORMATS,
	FAKE_BLEND,
	FAKE_ALPHA,
	FAKE_ROTATION,
	FAKE_ZPOS,
	FAKE_FIXED_ZPOS,
	FAKE_FB_ID,
	FAKE_CRTC_ID,
	FAKE_SRC_W,
	FAKE_CRTC_X,
	FAKE_CRTC_W,
	FAKE_PROPERTY_END,
};

#define FAKE_PREMULTIPLIED 0

struct fake_plane {
	uint64_t type;
	uint32_t crtcs; /* a mask; 0 ends the table */
	enum {
		ZPOS_NONE,
		ZPOS_FIXED,
		ZPOS_MUTABLE
	} zpos_kind;
	uint64_t zpos;
	bool no_argb;
	bool only_tiled;
	bool refused;
	uint32_t framebuffer_id;
};

struct fake_head {
	bool connected;
	uint16_t width;
	uint32_t framebuffer_id;
};

struct fake_card {
	const char *driver;
	bool legacy;
	uint64_t zpos_max;
	bool refuses_zpos_change;
	bool keeps_master;
	struct fake_plane planes[FAKE_PLANES_MAX];
	struct fake_head heads[FAKE_HEADS_MAX];

	/* What was done to it. */
	unsigned tests;
	unsigned commits;
	unsigned legacy_commits;
	unsigned probes;
	uint32_t commit_flags;
	uint32_t committed_plane;
	bool was_set[FAKE_PROPERTY_END];
	uint64_t values[FAKE_PROPERTY_END];
};

extern struct fake_card fake_card;
