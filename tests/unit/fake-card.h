/*
 * A made-up card under the real libdrm, for what vkms cannot show. It replaces ioctl(), so every
 * descriptor is that card, and its fbdev.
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
	FAKE_FRAMEBUFFER = 200,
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
	FAKE_SRC_X,
	FAKE_SRC_Y,
	FAKE_CRTC_Y,
	FAKE_CRTC_H,
	FAKE_PROPERTY_END, /* of a plane's */
	FAKE_DPMS,
	FAKE_MARGIN,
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
	uint32_t crtc_index; /* on which it shows that */
};

struct fake_head {
	bool connected;
	uint16_t width; /* and half as high */
	uint32_t framebuffer_id;
	bool is_panel;
	bool asleep;
	uint64_t margin;
};

struct fake_card {
	const char *driver;
	bool legacy;
	uint64_t zpos_max;
	bool refuses_zpos_change;
	bool keeps_master;
	bool is_gone;
	bool has_palette;       /* its fbdev */
	uint64_t pixels_max;    /* of a plane; 0 for any number */
	uint32_t console_sized; /* a mask of the framebuffers that have the fbdev's size */
	struct fake_plane planes[FAKE_PLANES_MAX];
	struct fake_head heads[FAKE_HEADS_MAX];

	/* What was done to it. */
	unsigned tests;
	unsigned commits;
	unsigned legacy_commits;
	unsigned probes;
	unsigned property_reads; /* each takes every lock */
	unsigned flushes;
	uint32_t commit_flags;
	uint32_t committed_plane;
	bool was_set[FAKE_PROPERTY_END];
	uint64_t values[FAKE_PROPERTY_END];
};

extern struct fake_card fake_card;

/* Modelled on their drivers' plane tables. */
extern const struct fake_card fake_vc4;
extern const struct fake_card fake_i915;
extern const struct fake_card fake_amdgpu;
extern const struct fake_card fake_rockchip;
extern const struct fake_card fake_meson;
extern const struct fake_card fake_underlay_only;
extern const struct fake_card fake_nouveau;
