/*
 * Decides when frames are drawn, and copies their damage to the surface at vblank.
 *
 * A quick frame is drawn at vblank and copied at once, so it holds the newest input and is still
 * ahead of the beam. A slow one is drawn just before, and only copied at vblank.
 */
#pragma once

#include "daemon/output/pacer.h"
#include "daemon/output/surface.h"

struct painter_listener {
	void (*draw)(void *data);
	void (*flush)(void *data); /* a surface that needs telling has been painted */
};

struct painter {
	const struct painter_listener *listener;
	void *data;
	struct pacer pacer;
	struct surface *surface;

	struct frame frame; /* the last one presented, without its regions */
	pixman_region32_t covered;
	pixman_region32_t unpainted;
	bool frame_wanted;
	bool ticking;

	uv_timer_t *early_timer;
	bool drawn_early;
	int64_t vblank_ns;     /* of the last tick; 0 if that came from the timer */
	int64_t draw_began_ns; /* 0 once it is presented */
	int64_t draw_costs_ns[3];

	uv_timer_t *recheck_timer;
	unsigned quiet_rechecks;
};

void painter_init(struct painter *painter, uv_loop_t *loop, const struct painter_listener *listener,
		  void *data);
void painter_finish(struct painter *painter);

/* Takes over the surface, which may be NULL, and destroys the one before. */
void painter_set_surface(struct painter *painter, struct surface *surface);

void painter_request_frame(struct painter *painter);
void painter_present(struct painter *painter, const struct frame *frame);
