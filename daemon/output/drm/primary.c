#include "daemon/output/drm/primary.h"

#include <drm_fourcc.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "common/array.h"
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

drmModeModeInfo *primary_preferred_mode(const drmModeConnector *connector)
{
	static const uint32_t types[] = {DRM_MODE_TYPE_USERDEF, DRM_MODE_TYPE_PREFERRED, ~0U};

	for (size_t rank = 0; connector && rank < ARRAY_LENGTH(types); rank++)
		for (int i = 0; i < connector->count_modes; i++)
			if (connector->modes[i].type & types[rank])
				return &connector->modes[i];
	return NULL;
}

static uint32_t find_crtc(int card, const drmModeConnector *connector)
{
	drmModeRes *resources = drmModeGetResources(card);
	int first = ffs((int)drmModeConnectorGetPossibleCrtcs(card, connector));
	uint32_t id = resources && first > 0 ? resources->crtcs[first - 1] : 0;

	drmModeFreeResources(resources);
	return id;
}

int primary_set_mode(const struct devices *devices, const struct output_settings *settings,
		     int authority, uint32_t crtc_id, drmModeModeInfo *mode, struct dumb *dumb,
		     struct surface **surface)
{
	const struct card *card = devices->card;
	uint32_t connector_id = devices->head.connector_id;
	struct layout layout = layout_make(settings, mode->hdisplay, mode->vdisplay);
	pixman_box32_t area = {0, 0, layout.width, layout.height};

	dumb_destroy(card, dumb);
	/* Premultiplied pixels are already what they would be over black. */
	int error = dumb_create(card, crtc_id, &layout, area, DRM_FORMAT_XRGB8888, dumb);
	if (error == 0)
		error = drmModeSetCrtc(authority, crtc_id, dumb->framebuffer_id, 0, 0,
				       &connector_id, 1, mode);
	if (error == 0)
		error = dumb_map(card, dumb, surface);
	if (error == 0)
		(*surface)->needs_flush = true;
	else
		dumb_destroy(card, dumb);
	return error;
}

static int keep_mode(struct primary *primary, const struct devices *devices,
		     const struct output_settings *settings, drmModeConnector *connector,
		     struct surface **surface)
{
	const struct head *head = &devices->head;
	drmModeModeInfo *mode = primary_preferred_mode(connector);
	struct layout layout = layout_make(settings, mode->hdisplay, mode->vdisplay);
	uint32_t crtc_id = head->crtc_id ? head->crtc_id : find_crtc(devices->card->fd, connector);

	if (head->framebuffer_id && head->framebuffer_id == primary->dumb.framebuffer_id &&
	    dumb_fits(&primary->dumb, crtc_id, &layout))
		return 0;
	return primary_set_mode(devices, settings, primary->master, crtc_id, mode, &primary->dumb,
				surface);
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
	if (primary_preferred_mode(connector)) {
		int error = keep_mode(primary, devices, settings, connector, surface);

		reason = error < 0 ? REASON_REFUSED : REASON_NONE;
		if (error < 0)
			log_warning("kernel: cannot set a mode: %s", strerror(-error));
	}
	drmModeFreeConnector(connector);
	return reason;
}

void primary_flush(const struct primary *primary)
{
	if (primary->dumb.framebuffer_id)
		drmModeDirtyFB(primary->master, primary->dumb.framebuffer_id, NULL, 0);
}
