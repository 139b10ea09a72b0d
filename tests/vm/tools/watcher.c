#include "watcher.h"

#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

struct watcher watcher_open(void)
{
	int card = open("/dev/dri/card0", O_RDWR | O_CLOEXEC);

	drmDropMaster(card);
	drmModeRes *resources = drmModeGetResources(card);
	drmModePlaneRes *planes = drmModeGetPlaneResources(card);
	if (!resources || !planes || planes->count_planes == 0)
		errx(1, "card0 has no overlay plane");

	struct watcher watcher = {card, resources->crtcs[0],
				  planes->planes[planes->count_planes - 1]};
	drmModeFreeResources(resources);
	drmModeFreePlaneResources(planes);
	return watcher;
}

uint32_t watcher_find_overlay(const struct watcher *watcher)
{
	drmModeCrtc *crtc = drmModeGetCrtc(watcher->card, watcher->crtc);
	drmModePlane *plane = drmModeGetPlane(watcher->card, watcher->plane);
	drmModeFB *buffer = drmModeGetFB(watcher->card, plane->fb_id);
	bool fits = buffer && buffer->width == crtc->width && buffer->height == crtc->height;
	uint32_t id = fits ? plane->fb_id : 0;

	if (buffer)
		drmCloseBufferHandle(watcher->card, buffer->handle);
	drmModeFreeFB(buffer);
	drmModeFreePlane(plane);
	drmModeFreeCrtc(crtc);
	return id;
}
