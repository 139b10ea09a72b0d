#include "daemon/output/drm/primary.h"

#include <drm_fourcc.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "common/clock.h"
#include "daemon/log.h"

#define RETRY_NS (3 * NS_PER_SECOND)

void primary_finish(struct primary *primary, const struct card *card)
{
	dumb_destroy(card, &primary->dumb);
	if (primary->is_master)
		close(primary->master);
	*primary = (struct primary){0};
}

static drmModeModeInfo *preferred_mode(const drmModeConnector *connector)
{
	for (int i = 0; i < connector->count_modes; i++)
		if (connector->modes[i].type & DRM_MODE_TYPE_PREFERRED)
			return &connector->modes[i];
	return &connector->modes[0];
}

static uint32_t find_crtc(int card, const drmModeConnector *connector)
{
	drmModeRes *resources = drmModeGetResources(card);
	int first = ffs((int)drmModeConnectorGetPossibleCrtcs(card, connector));
	uint32_t id = resources && first > 0 ? resources->crtcs[first - 1] : 0;

	drmModeFreeResources(resources);
	return id;
}

static int set_mode(struct primary *primary, const struct devices *devices,
		    const struct output_settings *settings, drmModeConnector *connector,
		    struct surface **surface)
{
	const struct card *card = devices->card;
	const struct head *head = &devices->head;
	drmModeModeInfo *mode = preferred_mode(connector);
	struct layout layout = layout_make(settings, mode->hdisplay, mode->vdisplay);
	uint32_t crtc_id = head->crtc_id ? head->crtc_id : find_crtc(card->fd, connector);

	if (head->framebuffer_id && head->framebuffer_id == primary->dumb.framebuffer_id &&
	    dumb_fits(&primary->dumb, crtc_id, &layout))
		return 0;
	dumb_destroy(card, &primary->dumb);

	/* Premultiplied pixels are already what they would be over black. */
	pixman_box32_t area = {0, 0, layout.width, layout.height};
	int error = dumb_create(card, crtc_id, &layout, area, DRM_FORMAT_XRGB8888, &primary->dumb);
	if (error == 0)
		error = drmModeSetCrtc(primary->master, crtc_id, primary->dumb.framebuffer_id, 0, 0,
				       &connector->connector_id, 1, mode);
	if (error == 0)
		error = dumb_map(card, &primary->dumb, surface);
	if (error == 0)
		(*surface)->needs_flush = true;
	return error;
}

static bool take_master(struct primary *primary, const struct devices *devices, int64_t now_ns)
{
	if (primary->is_master)
		return true;
	/* With no fbdev to ask, each try is an open, and so an event that leads to the next. */
	if (devices->has_master || (!devices->fbdev && now_ns < primary->retry_ns))
		return false;
	primary->retry_ns = now_ns + RETRY_NS;
	primary->master = card_take_master(devices->card);
	primary->is_master = primary->master >= 0;
	return primary->is_master;
}

enum reason primary_keep(struct primary *primary, const struct devices *devices,
			 const struct output_settings *settings, int64_t now_ns,
			 struct surface **surface)
{
	if (!take_master(primary, devices, now_ns))
		return REASON_OCCUPIED;

	/* With a master, the kernel leaves it to us to read a new monitor's modes. */
	drmModeConnector *connector =
		drmModeGetConnector(primary->master, devices->head.connector_id);
	enum reason reason = REASON_NO_SCREEN;
	if (connector && connector->count_modes > 0) {
		int error = set_mode(primary, devices, settings, connector, surface);

		reason = error < 0 ? REASON_REFUSED : REASON_NONE;
		if (error < 0) {
			log_warning("kernel: cannot set a mode: %s", strerror(-error));
			dumb_destroy(devices->card, &primary->dumb);
		}
	}
	drmModeFreeConnector(connector);
	return reason;
}

void primary_flush(const struct primary *primary)
{
	if (primary->dumb.framebuffer_id)
		drmModeDirtyFB(primary->master, primary->dumb.framebuffer_id, NULL, 0);
}
