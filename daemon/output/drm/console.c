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

static uint32_t search(const struct card *card, const struct fbdev *fbdev, uint32_t shown_id)
{
	const struct planes *planes = &card->planes;
	uint32_t last_plane = planes->count ? planes->items[planes->count - 1].id : 0;
	uint32_t end = (shown_id > last_plane ? shown_id : last_plane) + SEARCH_MARGIN;
	uint32_t found = 0;

	for (uint32_t id = 1; id < end; id++) {
		if (!has_fbdev_shape(card, fbdev, id))
			continue;
		if (found)
			return 0;
		found = id;
	}
	return found;
}

static bool is_suspect(const struct console *console, uint32_t id)
{
	for (size_t i = 0; i < CONSOLE_SUSPECTS; i++)
		if (console->programs_ids[i] == id)
			return true;
	return false;
}

bool console_is_shown(struct console *console, const struct card *card, const struct fbdev *fbdev,
		      uint32_t framebuffer_id, bool has_master)
{
	if (!console->framebuffer_id &&
	    (!console->searched_id || (!has_master && console->searched_id != framebuffer_id))) {
		console->framebuffer_id = search(card, fbdev, framebuffer_id);
		console->searched_id = framebuffer_id;
	}
	if (console->framebuffer_id)
		return framebuffer_id == console->framebuffer_id;
	if (is_suspect(console, framebuffer_id))
		return false;
	if (has_master)
		console->programs_ids[console->next_suspect++ % CONSOLE_SUSPECTS] = framebuffer_id;
	return !has_master && has_fbdev_shape(card, fbdev, framebuffer_id);
}
