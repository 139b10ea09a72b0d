#include "daemon/output/drm/console.h"

#include <xf86drm.h>

/* Ids are given out lowest first, and the fbdev's comes straight after the card's fixed objects. */
#define SEARCH_MARGIN 256

static bool has_fbdev_shape(const struct card *card, const struct fbdev *fbdev, uint32_t id)
{
	drmModeFB *framebuffer = drmModeGetFB(card->fd, id);

	if (!framebuffer)
		return false;
	bool same = framebuffer->pitch == fbdev->fixed.line_length &&
		    framebuffer->width >= fbdev->variable.xres_virtual &&
		    framebuffer->height >= fbdev->variable.yres_virtual;
	/* root is given a handle, which would keep the program's memory. */
	if (framebuffer->handle)
		drmIoctl(card->fd, DRM_IOCTL_GEM_CLOSE,
			 &(struct drm_gem_close){.handle = framebuffer->handle});
	drmModeFreeFB(framebuffer);
	return same;
}

static void search(struct console *console, const struct card *card, const struct fbdev *fbdev,
		   uint32_t shown_id)
{
	const struct planes *planes = &card->planes;
	uint32_t last_plane = planes->count ? planes->items[planes->count - 1].id : 0;
	uint32_t end = (shown_id > last_plane ? shown_id : last_plane) + SEARCH_MARGIN;

	console->searched_id = shown_id;
	for (uint32_t id = 1; id < end && console->count < CONSOLE_CANDIDATES_MAX; id++)
		if (has_fbdev_shape(card, fbdev, id))
			console->candidates[console->count++] =
				(struct console_candidate){.framebuffer_id = id};
}

bool console_is_shown(struct console *console, const struct card *card, const struct fbdev *fbdev,
		      uint32_t framebuffer_id, bool has_master)
{
	for (size_t i = console->count; console->count > 1 && i-- > 0;)
		if (!has_fbdev_shape(card, fbdev, console->candidates[i].framebuffer_id))
			console->candidates[i] = console->candidates[--console->count];
	if (!console->count &&
	    (!console->searched_id || (!has_master && console->searched_id != framebuffer_id)))
		search(console, card, fbdev, framebuffer_id);
	for (size_t i = 0; i < console->count; i++) {
		struct console_candidate *candidate = &console->candidates[i];

		if (candidate->framebuffer_id != framebuffer_id)
			continue;
		candidate->seen_under_master |= has_master;
		return console->count == 1 || !candidate->seen_under_master;
	}
	return false;
}
