/* Calls back once, at the next vblank, or by a timer where there are no vblanks. */
#pragma once

#include <stdbool.h>
#include <uv.h>

#include "common/clock.h"

#define PACER_DEFAULT_PERIOD_NS (NS_PER_SECOND / 60)

struct pacer {
	void (*tick)(void *data, bool at_vblank);
	void *data;
	int64_t period_ns;

	uv_timer_t *timer;
	uv_poll_t *events;
	int card;
	uint32_t crtc_id;
	int64_t due_ns;
	int64_t ticked_ns;
	bool armed;
};

void pacer_init(struct pacer *pacer, uv_loop_t *loop, void (*tick)(void *data, bool at_vblank),
		void *data);
void pacer_finish(struct pacer *pacer);

/* `card` is borrowed until the next call; -1 leaves only the timer. */
void pacer_follow(struct pacer *pacer, int card, uint32_t crtc_id);

/* Does nothing if a tick is already on its way. */
void pacer_arm(struct pacer *pacer);
