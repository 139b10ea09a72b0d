/*
 * latency COUNT EVENT_NODE: throw a mouse's pointer from the screen's centre to the right and
 * back, at seeded moments, and watch the overlay plane's memory. For each move it prints how many
 * vblanks began before the pointer's pixels were there, and the time: "vblanks=1 us=9000".
 */
#include <err.h>
#include <fcntl.h>
#include <linux/input.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "kms.h"
#include "watcher.h"

#define THROW 100
#define REST_US 100000
#define PERIOD_US 16667
#define PATIENCE_NS 10000000000LL

static const volatile uint32_t *map_centre(const struct watcher *watcher)
{
	drmModeFB *buffer = drmModeGetFB(watcher->card, watcher_find_overlay(watcher));
	struct drm_mode_map_dumb request = {.handle = buffer ? buffer->handle : 0};

	if (!buffer || drmIoctl(watcher->card, DRM_IOCTL_MODE_MAP_DUMB, &request) < 0)
		errx(1, "the overlay is not on the screen");
	const uint32_t *pixels = mmap(NULL, (size_t)buffer->pitch * buffer->height, PROT_READ,
				      MAP_SHARED, watcher->card, (off_t)request.offset);
	if (pixels == MAP_FAILED)
		err(1, "mmap");
	pixels += buffer->height / 2 * buffer->pitch / 4 + buffer->width / 2;
	drmModeFreeFB(buffer);
	return pixels;
}

static uint64_t count_vblanks(const struct watcher *watcher)
{
	uint64_t count;

	if (drmCrtcGetSequence(watcher->card, watcher->crtc, &count, NULL) < 0)
		err(1, "no vblanks");
	return count;
}

static void move(int mouse, int distance)
{
	const struct input_event events[] = {{.type = EV_REL, .code = REL_X, .value = distance},
					     {.type = EV_SYN}};

	if (write(mouse, events, sizeof events) < 0)
		err(1, "cannot move the mouse");
}

int main(int argc, char **argv)
{
	unsigned short seed[3] = {1, 2, 3};

	if (argc != 3)
		errx(2, "usage: latency COUNT EVENT_NODE");
	struct watcher watcher = watcher_open();
	const volatile uint32_t *centre = map_centre(&watcher);
	int mouse = open(argv[2], O_WRONLY);

	for (long i = 0; i < strtol(argv[1], NULL, 10); i++) {
		usleep((useconds_t)(REST_US + erand48(seed) * PERIOD_US));
		count_vblanks(&watcher);
		move(mouse, i % 2 ? -THROW : THROW);
		uint64_t first = count_vblanks(&watcher);
		long long start_ns = now_ns();

		while (centre[i % 2 ? 0 : THROW] >> 24 != 255) {
			if (now_ns() > start_ns + PATIENCE_NS)
				errx(1, "the pointer never arrived");
			usleep(1000);
		}
		printf("vblanks=%d us=%lld\n", (int)(count_vblanks(&watcher) - first),
		       (now_ns() - start_ns) / 1000);
	}
	return 0;
}
