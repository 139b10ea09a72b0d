#include "daemon/output/drm/dumb.h"

#include <sys/mman.h>
#include <xf86drm.h>

int dumb_create(const struct card *card, uint32_t crtc_id, const struct layout *layout,
		pixman_box32_t area, uint32_t format, struct dumb *dumb)
{
	struct drm_mode_create_dumb request = {
		.width = (uint32_t)(area.x2 - area.x1),
		.height = (uint32_t)(area.y2 - area.y1),
		.bpp = 32,
	};

	if (drmIoctl(card->fd, DRM_IOCTL_MODE_CREATE_DUMB, &request) < 0)
		return -errno;
	*dumb = (struct dumb){
		.handle = request.handle,
		.stride = request.pitch,
		.size = request.size,
		.crtc_id = crtc_id,
		.layout = *layout,
		.area = area,
	};

	int error = drmModeAddFB2(card->fd, request.width, request.height, format,
				  (uint32_t[4]){request.handle}, (uint32_t[4]){request.pitch},
				  (uint32_t[4]){0}, &dumb->framebuffer_id, 0);
	if (error < 0)
		dumb_destroy(card, dumb);
	return error;
}

void dumb_destroy(const struct card *card, struct dumb *dumb)
{
	struct drm_mode_destroy_dumb request = {.handle = dumb->handle};

	if (dumb->framebuffer_id)
		drmModeRmFB(card->fd, dumb->framebuffer_id);
	if (dumb->handle)
		drmIoctl(card->fd, DRM_IOCTL_MODE_DESTROY_DUMB, &request);
	*dumb = (struct dumb){0};
}

int dumb_map(const struct card *card, const struct dumb *dumb, struct surface **surface)
{
	struct drm_mode_map_dumb request = {.handle = dumb->handle};

	if (drmIoctl(card->fd, DRM_IOCTL_MODE_MAP_DUMB, &request) < 0)
		return -errno;
	void *mapping = mmap(NULL, (size_t)dumb->size, PROT_READ | PROT_WRITE, MAP_SHARED, card->fd,
			     (off_t)request.offset);
	if (mapping == MAP_FAILED)
		return -errno;
	*surface =
		surface_create(&dumb->layout, mapping, (size_t)dumb->size, card->fd, dumb->crtc_id);
	(*surface)->stride = dumb->stride;
	(*surface)->area = dumb->area;
	return 0;
}

bool dumb_fits(const struct dumb *dumb, uint32_t crtc_id, const struct layout *layout)
{
	return dumb->crtc_id == crtc_id && layout_equal(&dumb->layout, layout);
}
