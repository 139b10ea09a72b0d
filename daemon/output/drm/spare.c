#include "daemon/output/drm/spare.h"

#include <string.h>
#include <unistd.h>

#include "daemon/log.h"
#include "daemon/output/drm/primary.h"

void spare_finish(struct spare *spare, const struct card *card)
{
	dumb_destroy(card, &spare->dumb);
	*spare = (struct spare){0};
}

static bool is_lit(const struct spare *spare, const struct head *head)
{
	return head->framebuffer_id && head->framebuffer_id == spare->dumb.framebuffer_id;
}

/* A card's fbdev is shown on all its monitors, so it serves only a screen that has the card. */
bool spare_is_wanted(const struct spare *spare, const struct devices *devices,
		     const struct output_settings *settings)
{
	if (!settings->secondary || settings->kind == OUTPUT_FBDEV || !devices->card ||
	    devices->stack.has_overlays)
		return false;
	if (is_lit(spare, &devices->head))
		return true;
	return devices->content != CONTENT_PROGRAM &&
	       (devices->others.connected || !devices->fbdev);
}

/* Its own CRTC, or else the last free one: SDL gives its screen the first, free or not. */
static int choose_crtc(const struct devices *devices, const drmModeRes *resources)
{
	const struct head *head = &devices->head;

	if (head->crtc_id && !(devices->others.crtcs >> head->crtc_index & 1))
		return (int)head->crtc_index;

	drmModeConnector *connector =
		drmModeGetConnectorCurrent(devices->card->fd, head->connector_id);
	uint32_t possible =
		connector ? drmModeConnectorGetPossibleCrtcs(devices->card->fd, connector) : 0;
	int index = resources->count_crtcs - 1;

	drmModeFreeConnector(connector);
	while (index >= 0 && !((possible & ~devices->others.crtcs) >> index & 1))
		index--;
	return index;
}

/* Where several primary planes suit a CRTC, the kernel pairs them off in order. */
static uint32_t find_primary_plane(const struct planes *planes, int crtc_index)
{
	uint32_t found = 0;
	int ordinal = 0;

	for (size_t i = 0; i < planes->count; i++) {
		const struct plane *plane = &planes->items[i];

		if (plane->type != DRM_PLANE_TYPE_PRIMARY)
			continue;
		if (plane->possible_crtcs >> crtc_index & 1 && (!found || ordinal == crtc_index))
			found = plane->id;
		ordinal++;
	}
	return found;
}

static struct lease_request choose_objects(const struct devices *devices)
{
	const struct card *card = devices->card;
	drmModeRes *resources = drmModeGetResources(card->fd);
	int index = resources ? choose_crtc(devices, resources) : -1;
	struct lease_request wanted = {
		.version = LEASE_VERSION,
		.card = (uint32_t)card->number,
		.connector = devices->head.connector_id,
		.crtc = index < 0 ? 0 : resources->crtcs[index],
		.plane = index < 0 ? 0 : find_primary_plane(&card->planes, index),
	};

	drmModeFreeResources(resources);
	return wanted;
}

void spare_observe(struct spare *spare, const struct devices *devices, struct leases *leases,
		   const struct layout *layout, struct display_state *seen)
{
	const struct head *head = &devices->head;
	struct lease *lease = leases_find_awake(leases);
	bool lit = is_lit(spare, head);
	bool lender_is_up = devices->others.program && (devices->has_master || !devices->fbdev);

	spare->wanted = choose_objects(devices);
	/* A CRTC can be in only one lease, so one that is of no use is in the way. */
	if (lease && head->connected &&
	    !(lease_holds(lease, spare->wanted.connector) &&
	      lease_holds(lease, spare->wanted.crtc) && lease->is_whole_screen)) {
		leases_remove(leases, lease);
		lease = NULL;
	}
	spare->lease = lease;
	if (spare->unflushed)
		spare_flush(spare);

	*seen = (struct display_state){
		.obstacle = seen->obstacle,
		.has_mode = true,
		.asleep = lit && head->asleep,
		/* A program that is still starting must not be asked, and cannot be displaced. */
		.has_master = lender_is_up || (devices->fbdev && devices->has_master && !lit),
		.content = lit || lender_is_up ? CONTENT_PROGRAM : CONTENT_CONSOLE,
		.plane = lit                   ? PLANE_ON
			 : spare->wanted.plane ? PLANE_OFF
					       : PLANE_ABSENT,
		.has_buffer = spare->dumb.handle != 0,
		.buffer_is_stale = lit && !dumb_fits(&spare->dumb, head->crtc_id, layout),
		.has_lease = lease != NULL,
		.needs_lease = lit && spare->unflushed,
		.situation = spare->wanted.crtc ^ (lease ? lease->serial << 32 : 0),
		.shown = true, /* with nothing to draw, it is black */
		.asked = seen->asked,
	};
}

/* A lit screen keeps its mode, so that it does not blink. Only a master can probe for the rest. */
static int choose_mode(const struct devices *devices, uint32_t crtc_id, int authority,
		       drmModeModeInfo *mode)
{
	const struct head *head = &devices->head;
	drmModeCrtc *crtc = head->framebuffer_id && head->crtc_id == crtc_id
				    ? drmModeGetCrtc(devices->card->fd, crtc_id)
				    : NULL;
	drmModeConnector *connector =
		crtc ? NULL : drmModeGetConnector(authority, head->connector_id);
	const drmModeModeInfo *found = crtc ? &crtc->mode : primary_preferred_mode(connector);

	if (found)
		*mode = *found;
	drmModeFreeCrtc(crtc);
	drmModeFreeConnector(connector);
	return found ? 0 : -ENOENT;
}

int spare_commit(struct spare *spare, const struct devices *devices,
		 const struct output_settings *settings, enum action action,
		 struct surface **surface)
{
	const struct card *card = devices->card;
	int authority = action == ACTION_TAKE ? card_take_master(card) : spare->lease->fd;
	drmModeModeInfo mode;

	if (authority < 0)
		return authority;
	int error = choose_mode(devices, spare->wanted.crtc, authority, &mode);
	if (error == 0)
		error = primary_set_mode(devices, settings, authority, spare->wanted.crtc, &mode,
					 &spare->dumb, surface);
	if (error == 0) {
		spare->needs_flush = (*surface)->needs_flush =
			drmModeDirtyFB(authority, spare->dumb.framebuffer_id, NULL, 0) != -ENOSYS;
		spare->unflushed = false;
	}
	if (action == ACTION_TAKE)
		close(authority);
	/* These two mean that the program, or the monitor, left in the meantime. */
	if (error < 0 && error != -EACCES && error != -ENOENT)
		log_warning("kernel: cannot light %s: %s", devices->head.name, strerror(-error));
	return error;
}

/* The commit that this may make is on a CRTC of its own, so it holds up no program's flip. */
void spare_flush(struct spare *spare)
{
	spare->unflushed = spare->needs_flush && spare->dumb.framebuffer_id &&
			   (!spare->lease ||
			    drmModeDirtyFB(spare->lease->fd, spare->dumb.framebuffer_id, NULL, 0));
}
