#include "daemon/output/drm/overlay.h"

#include <drm_fourcc.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "daemon/log.h"
#include "daemon/memory.h"

void overlay_finish(struct overlay *overlay, const struct card *card)
{
	dumb_destroy(card, &overlay->dumb);
	leases_finish(&overlay->leases);
	*overlay = (struct overlay){0};
}

static enum plane_state read_state(const struct overlay *overlay, const struct card *card,
				   const struct plane *plane)
{
	drmModePlane *found = drmModeGetPlane(card->fd, plane->id);
	enum plane_state state = PLANE_BUSY;

	if (found && !found->fb_id)
		state = PLANE_OFF;
	else if (found && found->fb_id == overlay->dumb.framebuffer_id)
		state = PLANE_ON;
	drmModeFreePlane(found);
	return state;
}

/* A change of plane costs a new lease, so the one that is on, or leased, comes first. */
static enum plane_state choose_plane(struct overlay *overlay, const struct devices *devices,
				     const struct lease *lease)
{
	const struct card *card = devices->card;
	const struct plane *ranked[PLANES_MAX];
	size_t count = planes_rank(&card->planes, devices->head.crtc_index, ranked);

	overlay->candidate_count = (int)count;
	if (!devices->head.crtc_id) {
		overlay->plane = NULL;
		return PLANE_ABSENT;
	}
	if (overlay->plane && overlay->dumb.handle &&
	    read_state(overlay, card, overlay->plane) == PLANE_ON)
		return PLANE_ON;
	int best = 0;
	overlay->plane = NULL;
	for (size_t i = 0; i < count; i++) {
		bool refused = ranked[i]->id == overlay->refused_plane_id;
		bool leased = lease && lease->plane_id == ranked[i]->id &&
			      (!refused || lease->authority == AUTHORITY_LENT);
		int score = leased ? 3 : refused ? 1 : 2;

		if (score > best && read_state(overlay, card, ranked[i]) == PLANE_OFF) {
			best = score;
			overlay->plane = ranked[i];
		}
	}
	return overlay->plane ? PLANE_OFF : count > 0 ? PLANE_BUSY : PLANE_ABSENT;
}

void overlay_observe(struct overlay *overlay, const struct devices *devices,
		     const struct layout *layout, struct display_state *seen)
{
	const struct head *head = &devices->head;
	struct lease *lease = leases_find_awake(&overlay->leases);

	seen->plane = choose_plane(overlay, devices, lease);
	/* A CRTC can be in only one lease, so one that is of no use is in the way. */
	if (lease && overlay->plane &&
	    (lease->plane_id != overlay->plane->id || !lease_holds(lease, head->crtc_id))) {
		leases_remove(&overlay->leases, lease);
		lease = NULL;
	}
	overlay->lease = lease;
	overlay->taken &= seen->plane == PLANE_ON;
	seen->has_lease = lease != NULL;
	seen->needs_lease = card_wants_flush(devices->card);
	seen->has_buffer = overlay->dumb.handle != 0;
	seen->buffer_is_stale =
		seen->has_buffer && !dumb_fits(&overlay->dumb, head->crtc_id, layout);
}

int overlay_lease(struct overlay *overlay, const struct devices *devices, int cancel)
{
	struct lease_request request = {
		.version = LEASE_VERSION,
		.card = (uint32_t)devices->card->number,
		.connector = devices->head.connector_id,
		.crtc = devices->head.crtc_id,
		.plane = overlay->plane->id,
	};
	int lease = lease_ask_helper(&request, cancel);

	if (lease >= 0)
		return leases_add(&overlay->leases, devices->card, lease, AUTHORITY_LEASED);
	/* A program that ends while the helper starts is nobody's fault. */
	if (lease != -ENOTCONN && lease != -ESRCH)
		log_warning("display: ooze-lease gave no lease: %s", strerror(-lease));
	return lease;
}

int overlay_prepare(struct overlay *overlay, const struct devices *devices,
		    const struct layout *layout, struct surface **surface)
{
	const struct card *card = devices->card;

	if (overlay->dumb.handle)
		return 0;
	int error = dumb_create(card, devices->head.crtc_id, layout,
				layout_turn_box(layout, layout->crop), DRM_FORMAT_ARGB8888,
				&overlay->dumb);
	if (error == 0)
		error = dumb_map(card, &overlay->dumb, surface);
	if (error < 0) {
		dumb_destroy(card, &overlay->dumb);
		log_warning("kernel: no buffer for the plane: %s", strerror(-error));
		return error;
	}
	(*surface)->needs_flush = card_wants_flush(card);
	return 0;
}

static int commit_atomic(int authority, const struct plane *plane, const struct dumb *dumb,
			 bool raised, uint32_t flags)
{
	uint64_t width = (uint64_t)(dumb->area.x2 - dumb->area.x1);
	uint64_t height = (uint64_t)(dumb->area.y2 - dumb->area.y1);
	const uint64_t geometry[PROPERTY_BLEND] = {
		[PROPERTY_FB_ID] = dumb->framebuffer_id,
		[PROPERTY_CRTC_ID] = dumb->crtc_id,
		[PROPERTY_SRC_W] = width << 16,
		[PROPERTY_SRC_H] = height << 16,
		[PROPERTY_CRTC_X] = (uint64_t)dumb->area.x1,
		[PROPERTY_CRTC_Y] = (uint64_t)dumb->area.y1,
		[PROPERTY_CRTC_W] = width,
		[PROPERTY_CRTC_H] = height,
	};
	drmModeAtomicReq *request = memory_check(drmModeAtomicAlloc());

	for (enum plane_property i = 0; i < PROPERTY_COUNT; i++)
		if (plane->properties[i] && (raised || i != PROPERTY_ZPOS))
			drmModeAtomicAddProperty(request, plane->id, plane->properties[i],
						 i < PROPERTY_BLEND ? geometry[i]
								    : plane->values[i]);
	int error = drmModeAtomicCommit(authority, request, flags, NULL);
	drmModeAtomicFree(request);
	return error;
}

static int commit_legacy(int authority, const struct plane *plane, const struct dumb *dumb)
{
	uint32_t width = (uint32_t)(dumb->area.x2 - dumb->area.x1);
	uint32_t height = (uint32_t)(dumb->area.y2 - dumb->area.y1);

	/* The plane is off, so these do not touch the CRTC; and it can do without them. */
	for (enum plane_property i = PROPERTY_BLEND; i < PROPERTY_COUNT; i++)
		if (plane->properties[i])
			drmModeObjectSetProperty(authority, plane->id, DRM_MODE_OBJECT_PLANE,
						 plane->properties[i], plane->values[i]);
	return drmModeSetPlane(authority, plane->id, dumb->crtc_id, dumb->framebuffer_id, 0,
			       dumb->area.x1, dumb->area.y1, width, height, 0, 0, width << 16,
			       height << 16);
}

/*
 * Makes at most one commit, and a blocking one: a non-blocking commit would make the program's
 * next flip fail. `authority` is a lease, or a master.
 */
static int commit_plane(const struct card *card, int authority, const struct plane *plane,
			unsigned crtc_index, const struct dumb *dumb, bool only_test)
{
	if (!card->atomic || drmSetClientCap(authority, DRM_CLIENT_CAP_ATOMIC, 1) < 0)
		return only_test ? 0 : commit_legacy(authority, plane, dumb);

	bool raised = true;
	int error = commit_atomic(authority, plane, dumb, raised, DRM_MODE_ATOMIC_TEST_ONLY);
	/* Some drivers refuse two planes with one zpos. */
	if (error < 0 && plane->properties[PROPERTY_ZPOS] &&
	    plane_is_above_primary(&card->planes, plane, crtc_index, false)) {
		raised = false;
		error = commit_atomic(authority, plane, dumb, raised, DRM_MODE_ATOMIC_TEST_ONLY);
	}
	return error < 0 || only_test ? error : commit_atomic(authority, plane, dumb, raised, 0);
}

int overlay_commit(struct overlay *overlay, const struct devices *devices, enum action action)
{
	int authority =
		action == ACTION_TAKE ? card_take_master(devices->card) : overlay->lease->fd;

	if (authority < 0)
		return authority;
	int error = commit_plane(devices->card, authority, overlay->plane, devices->head.crtc_index,
				 &overlay->dumb, action == ACTION_TEST);
	if (action == ACTION_TAKE)
		close(authority);
	overlay->taken = action == ACTION_TAKE && error == 0;
	/* These two mean that the program left in the meantime. */
	if (error == 0 || error == -EACCES || error == -ENOENT)
		return error;
	log_warning("kernel: plane %u was refused: %s", overlay->plane->id, strerror(-error));
	if (!overlay->refused_plane_id)
		overlay->refused_plane_id = overlay->plane->id;
	return error;
}

void overlay_flush(const struct overlay *overlay)
{
	if (overlay->lease && overlay->dumb.framebuffer_id)
		drmModeDirtyFB(overlay->lease->fd, overlay->dumb.framebuffer_id, NULL, 0);
}

enum authority overlay_authority(const struct overlay *overlay)
{
	if (overlay->lease)
		return overlay->lease->authority;
	return overlay->taken ? AUTHORITY_TAKEN : AUTHORITY_NONE;
}
