/*
 * The kernel counts vblanks, but not flips. So this reads, many times a frame, which framebuffer
 * each of the program's planes shows, and takes a change for a frame. That needs no master and
 * commits nothing. It cannot see a program that draws into the buffer that is on the screen.
 */
#include "client/ctl/selftest/frames.h"

#include <xf86drmMode.h>

#include "common/clock.h"
#include "common/drm/planes.h"

/* Twice a frame at 240 Hz. */
#define SAMPLE_NS (2 * NS_PER_MS)

/* With fewer than 20 a second, the margin for where a count begins would hide a real loss. */
#define ENOUGH_FRAMES (20 * FRAMES_COUNT_MS / 1000)

struct sampler {
	int card;
	uint32_t crtc_id;
	uint32_t plane_ids[PLANES_MAX];
	uint32_t framebuffer_ids[PLANES_MAX];
	size_t count;
};

/* The plane's framebuffer, if it is on the CRTC; otherwise 0. */
static uint32_t read_framebuffer(const struct sampler *sampler, uint32_t plane_id)
{
	drmModePlane *plane = drmModeGetPlane(sampler->card, plane_id);
	uint32_t id = plane && plane->crtc_id == sampler->crtc_id ? plane->fb_id : 0;

	drmModeFreePlane(plane);
	return id;
}

/* Only planes that are in use are read, since a board may have fifty. */
static void choose_planes(struct sampler *sampler, uint32_t overlay_plane_id)
{
	drmModePlaneRes *planes = drmModeGetPlaneResources(sampler->card);

	for (uint32_t i = 0; planes && i < planes->count_planes && i < PLANES_MAX; i++) {
		uint32_t framebuffer_id = read_framebuffer(sampler, planes->planes[i]);

		if (framebuffer_id && planes->planes[i] != overlay_plane_id) {
			sampler->plane_ids[sampler->count] = planes->planes[i];
			sampler->framebuffer_ids[sampler->count++] = framebuffer_id;
		}
	}
	drmModeFreePlaneResources(planes);
}

/* Planes flip together, and a sample can fall between two of them, so the busiest one counts. */
static int count_flips(struct sampler *sampler)
{
	int flips[PLANES_MAX] = {0};
	int most = 0;

	for (int64_t end_ns = clock_deadline_ns(FRAMES_COUNT_MS); clock_now_ns() < end_ns;) {
		clock_sleep_until(clock_now_ns() + SAMPLE_NS);
		for (size_t i = 0; i < sampler->count; i++) {
			uint32_t id = read_framebuffer(sampler, sampler->plane_ids[i]);

			flips[i] += id != sampler->framebuffer_ids[i];
			sampler->framebuffer_ids[i] = id;
			most = flips[i] > most ? flips[i] : most;
		}
	}
	return most;
}

bool frames_count(int card, uint32_t crtc_id, uint32_t overlay_plane_id, struct frames *frames)
{
	struct sampler sampler = {.card = card, .crtc_id = crtc_id};

	choose_planes(&sampler, overlay_plane_id);
	*frames = (struct frames){.overlay_was_on = read_framebuffer(&sampler, overlay_plane_id)};
	frames->total = count_flips(&sampler);

	drmModeCrtc *crtc = drmModeGetCrtc(card, crtc_id);
	bool lit = crtc && crtc->mode_valid;
	frames->refresh_hz = lit ? (int)crtc->mode.vrefresh : 0;
	drmModeFreeCrtc(crtc);
	return lit;
}

/* Where a count begins and ends is worth two frames, and a game's own unevenness a twentieth. */
enum frames_verdict frames_judge(int without, int with)
{
	int margin = 2 + without / 20;

	if (with < without - margin)
		return FRAMES_LOST;
	if (without < ENOUGH_FRAMES)
		return FRAMES_TOO_FEW;
	return with > without + margin ? FRAMES_UNSTEADY : FRAMES_KEPT;
}
