#include "daemon/output/overlay.h"

#include <drm_fourcc.h>
#include <string.h>
#include <unistd.h>

#include "daemon/log.h"
#include "daemon/output/commit.h"
#include "daemon/output/helper.h"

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

static void move_to(const struct plane **ranked, size_t count, uint32_t id, size_t to)
{
	size_t at = 0;

	while (at < count && ranked[at]->id != id)
		at++;
	while (at < count && at != to) {
		size_t next = at < to ? at + 1 : at - 1;
		const struct plane *passed = ranked[next];

		ranked[next] = ranked[at];
		ranked[at] = passed;
		at = next;
	}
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
	move_to(ranked, count, overlay->refused_plane_id, count - 1);
	if (lease &&
	    (lease->authority == AUTHORITY_LENT || lease->plane_id != overlay->refused_plane_id))
		move_to(ranked, count, lease->plane_id, 0);
	for (size_t i = 0; i < count; i++) {
		overlay->plane = ranked[i];
		if (read_state(overlay, card, ranked[i]) == PLANE_OFF)
			return PLANE_OFF;
	}
	overlay->plane = NULL;
	return count > 0 ? PLANE_BUSY : PLANE_ABSENT;
}

void overlay_observe(struct overlay *overlay, const struct devices *devices,
		     const struct layout *layout, struct observation *seen)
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
	int lease = helper_ask(&request, cancel);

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
