/*
 * Asking about vblanks is all the DRM work that the loop's thread does: it needs no master and
 * takes no modeset lock, so it cannot wait, whereas the display's thread often does.
 */
#include "daemon/output/pacer.h"

#include <unistd.h>
#include <xf86drm.h>

#include "daemon/handle.h"

#define LOST_VBLANK_MS 100
#define CATCH_UP_SHARE_OF_PERIOD 4

void pacer_init(struct pacer *pacer, uv_loop_t *loop, void (*tick)(void *data, bool at_vblank),
		void *data)
{
	*pacer = (struct pacer){
		.tick = tick, .data = data, .period_ns = PACER_DEFAULT_PERIOD_NS, .card = -1};
	pacer->timer = handle_new_timer(loop, pacer);
}

void pacer_finish(struct pacer *pacer)
{
	handle_destroy(pacer->events);
	handle_destroy(pacer->timer);
}

static void fire(struct pacer *pacer, bool at_vblank)
{
	pacer->armed = false;
	pacer->ticked_ns = (int64_t)uv_hrtime();
	pacer->tick(pacer->data, at_vblank);
}

static void on_timer(uv_timer_t *timer)
{
	fire(timer->data, false);
}

static void on_vblank(uv_timer_t *timer)
{
	fire(timer->data, true);
}

/* By way of the timer, so that input which woke the loop at the same time is read first. */
static void fire_soon(struct pacer *pacer)
{
	if (pacer->armed)
		uv_timer_start(pacer->timer, on_vblank, 0, 0);
}

static void on_events(uv_poll_t *events, int status, int ready)
{
	struct pacer *pacer = events->data;
	char unused[1024];
	ssize_t length = status < 0 ? 0 : read(pacer->card, unused, sizeof unused);

	if (length > 0)
		fire_soon(pacer);
	else if (length == 0 || (errno != EAGAIN && errno != EINTR))
		pacer_follow(pacer, -1, 0);
}

void pacer_follow(struct pacer *pacer, int card, uint32_t crtc_id)
{
	handle_destroy(pacer->events);
	pacer->events = NULL;
	pacer->card = card;
	pacer->crtc_id = crtc_id;
	pacer->due_ns = 0;
	if (pacer->armed)
		uv_timer_start(pacer->timer, on_timer, 0, 0);
	if (card >= 0)
		pacer->events = handle_new_poll(pacer->timer->loop, card, pacer);
	if (pacer->events)
		uv_poll_start(pacer->events, UV_READABLE, on_events);
}

static bool queue_vblank(const struct pacer *pacer)
{
	uint32_t flags = DRM_CRTC_SEQUENCE_RELATIVE | DRM_CRTC_SEQUENCE_NEXT_ON_MISS;

	return pacer->events &&
	       drmCrtcQueueSequence(pacer->card, pacer->crtc_id, flags, 1, NULL, 0) == 0;
}

/* If one has only just begun and went unused, waiting for the next would add a frame of lag. */
static bool just_missed_vblank(const struct pacer *pacer)
{
	uint64_t vblank_ns;

	return pacer->events &&
	       drmCrtcGetSequence(pacer->card, pacer->crtc_id, NULL, &vblank_ns) == 0 &&
	       (int64_t)vblank_ns > pacer->ticked_ns + pacer->period_ns / 2 &&
	       (int64_t)(uv_hrtime() - vblank_ns) < pacer->period_ns / CATCH_UP_SHARE_OF_PERIOD;
}

/* Ticks keep to the period on average, and the first after a rest comes at once. */
static uint64_t take_delay_ms(struct pacer *pacer)
{
	int64_t now_ns = (int64_t)uv_hrtime();
	int64_t tick_ns = pacer->due_ns > now_ns ? pacer->due_ns : now_ns;

	pacer->due_ns = tick_ns + pacer->period_ns;
	return (uint64_t)((tick_ns - now_ns + NS_PER_MS - 1) / NS_PER_MS);
}

void pacer_arm(struct pacer *pacer)
{
	if (pacer->armed)
		return;
	pacer->armed = true;
	uv_update_time(pacer->timer->loop);
	if (just_missed_vblank(pacer))
		fire_soon(pacer);
	else
		uv_timer_start(pacer->timer, on_timer,
			       queue_vblank(pacer) ? LOST_VBLANK_MS : take_delay_ms(pacer), 0);
}
