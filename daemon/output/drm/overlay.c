#include "daemon/output/drm/overlay.h"

#include <drm_fourcc.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#include <xf86drm.h>

#include "daemon/log.h"
#include "daemon/memory.h"

/* amdgpu refuses a plane under 24 pixels wide or 12 high. */
#define SIDE_MIN 24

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

/*
 * Of the free planes, topmost first: one above the program's; then, since a change of plane costs a
 * new lease, the leased one; then one that the driver has not refused.
 */
static const struct plane *find_free_plane(const struct overlay *overlay, struct devices *devices,
					   const struct lease *lease, const struct plane **ranked,
					   size_t count)
{
	const struct plane *found = NULL;
	int best = 0;

	for (size_t i = 0; i < count; i++) {
		const struct plane *plane = ranked[i];
		bool refused = plane->id == overlay->refused_plane_id;
		bool leased = lease && lease->plane_id == plane->id &&
			      (!refused || lease->authority == AUTHORITY_LENT);
		int score = leased ? 3 : refused ? 1 : 2;

		if (card_is_on_top(devices->card, &devices->stack, plane,
				   plane->values[PROPERTY_ZPOS]))
			score += 3;
		if (score > best && read_state(overlay, devices->card, plane) == PLANE_OFF) {
			best = score;
			found = plane;
		}
	}
	return found;
}

static void choose_plane(struct overlay *overlay, struct devices *devices,
			 const struct lease *lease, struct display_state *seen)
{
	const struct card *card = devices->card;
	const struct plane *ranked[PLANES_MAX];
	size_t count = planes_rank(&card->planes, devices->head.crtc_index, ranked);
	bool on = overlay->plane && overlay->dumb.handle &&
		  read_state(overlay, card, overlay->plane) == PLANE_ON;

	overlay->candidate_count = (int)count;
	if (!devices->head.crtc_id) {
		overlay->plane = NULL;
		seen->plane = PLANE_ABSENT;
		return;
	}
	seen->plane = PLANE_ON;
	if (on && card_is_on_top(card, &devices->stack, overlay->plane, overlay->placed_zpos))
		return;

	const struct plane *plane = find_free_plane(overlay, devices, lease, ranked, count);
	bool on_top =
		plane && card_is_on_top(card, &devices->stack, plane, plane->values[PROPERTY_ZPOS]);
	if (on || !on_top)
		seen->doubt = REASON_OBSCURED;
	if (on) {
		/* It starts again on the better plane, unless the driver may refuse that. */
		seen->buffer_is_stale =
			on_top && !overlay->refused_plane_id && overlay->last_test.raised;
		return;
	}
	overlay->plane = plane;
	seen->plane = plane ? PLANE_OFF : count > 0 ? PLANE_BUSY : PLANE_ABSENT;
}

/* Where on the CRTC a plane must lie to cover a box that the viewer sees. */
static pixman_box32_t area_of(const struct devices *devices, const struct layout *layout,
			      pixman_box32_t box)
{
	pixman_box32_t area = layout_turn_box(layout, box);

	if (!head_is_in_scope(&devices->head, devices->card->quirks->needs_origin))
		return area;
	return (pixman_box32_t){0, 0, MAX(area.x2, SIDE_MIN), MAX(area.y2, SIDE_MIN)};
}

static pixman_box32_t join(pixman_box32_t a, pixman_box32_t b)
{
	return (pixman_box32_t){MIN(a.x1, b.x1), MIN(a.y1, b.y1), MAX(a.x2, b.x2), MAX(a.y2, b.y2)};
}

void overlay_observe(struct overlay *overlay, struct devices *devices, const struct layout *layout,
		     pixman_box32_t box, struct display_state *seen)
{
	const struct head *head = &devices->head;
	const struct card *card = devices->card;
	struct lease *lease = leases_find_awake(&overlay->leases);

	choose_plane(overlay, devices, lease, seen);
	/* A CRTC can be in only one lease, so one that is of no use is in the way. */
	if (lease && overlay->plane &&
	    (lease->plane_id != overlay->plane->id || !lease_holds(lease, head->crtc_id))) {
		leases_remove(&overlay->leases, lease);
		lease = NULL;
	}
	overlay->lease = lease;
	overlay->taken &= seen->plane == PLANE_ON;
	seen->has_lease = lease != NULL;
	seen->has_master |= seen->has_lease && !devices->fbdev;
	if (head_is_in_scope(head, card->quirks->needs_dirtyfb) && !card->self_refresh_is_off) {
		seen->needs_lease = card->quirks->takes_dirtyfb;
		if (!seen->needs_lease && !seen->doubt)
			seen->doubt = REASON_SELF_REFRESH;
	}
	seen->has_buffer = overlay->dumb.handle != 0;
	seen->buffer_is_stale |=
		seen->has_buffer &&
		(!dumb_fits(&overlay->dumb, head->crtc_id, layout) ||
		 !box_equal(overlay->dumb.area, area_of(devices, layout, layout->crop)));
	seen->wanted = overlay->wanted = area_of(devices, layout, box);
	if (seen->plane != PLANE_ON)
		overlay->placed = overlay->wanted;
	seen->too_small =
		seen->shown && !box_equal(join(overlay->placed, overlay->wanted), overlay->placed);
	seen->too_large = !seen->too_small && !box_equal(overlay->placed, overlay->wanted);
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

	return leases_ask_helper(&overlay->leases, devices->card, &request, cancel);
}

int overlay_prepare(struct overlay *overlay, const struct devices *devices,
		    const struct layout *layout, struct surface **surface)
{
	const struct card *card = devices->card;

	if (overlay->dumb.handle)
		return 0;
	int error = dumb_create(card, devices->head.crtc_id, layout,
				area_of(devices, layout, layout->crop), DRM_FORMAT_ARGB8888,
				&overlay->dumb);
	if (error == 0)
		error = dumb_map(card, &overlay->dumb, surface);
	if (error < 0) {
		dumb_destroy(card, &overlay->dumb);
		log_warning("kernel: no buffer for the plane: %s", strerror(-error));
		return error;
	}
	(*surface)->needs_flush = card->quirks->takes_dirtyfb;
	return 0;
}

static int commit_atomic(int authority, const struct plane *plane, const struct dumb *dumb,
			 pixman_box32_t area, bool raised, uint32_t flags)
{
	uint64_t width = (uint64_t)(area.x2 - area.x1);
	uint64_t height = (uint64_t)(area.y2 - area.y1);
	const uint64_t geometry[PROPERTY_BLEND] = {
		[PROPERTY_FB_ID] = dumb->framebuffer_id,
		[PROPERTY_CRTC_ID] = dumb->crtc_id,
		[PROPERTY_SRC_X] = (uint64_t)(area.x1 - dumb->area.x1) << 16,
		[PROPERTY_SRC_Y] = (uint64_t)(area.y1 - dumb->area.y1) << 16,
		[PROPERTY_SRC_W] = width << 16,
		[PROPERTY_SRC_H] = height << 16,
		[PROPERTY_CRTC_X] = (uint64_t)area.x1,
		[PROPERTY_CRTC_Y] = (uint64_t)area.y1,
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

static int commit_legacy(int authority, const struct plane *plane, const struct dumb *dumb,
			 pixman_box32_t area, bool is_on)
{
	uint32_t width = (uint32_t)(area.x2 - area.x1);
	uint32_t height = (uint32_t)(area.y2 - area.y1);

	/* While the plane is off these do not touch the CRTC; and it can do without them. */
	for (enum plane_property i = PROPERTY_BLEND; !is_on && i < PROPERTY_COUNT; i++)
		if (plane->properties[i])
			drmModeObjectSetProperty(authority, plane->id, DRM_MODE_OBJECT_PLANE,
						 plane->properties[i], plane->values[i]);
	return drmModeSetPlane(
		authority, plane->id, dumb->crtc_id, dumb->framebuffer_id, 0, area.x1, area.y1,
		width, height, (uint32_t)(area.x1 - dumb->area.x1) << 16,
		(uint32_t)(area.y1 - dumb->area.y1) << 16, width << 16, height << 16);
}

/* These two mean that the program left in the meantime. */
static bool is_refusal(int error)
{
	return error < 0 && error != -EACCES && error != -ENOENT;
}

/* Where tests are costly, a pass is remembered for good, and a refusal for the program's life. */
static int test_atomic(struct overlay *overlay, const struct devices *devices, int authority,
		       pixman_box32_t area)
{
	const struct plane *plane = overlay->plane;
	const struct head *head = &devices->head;
	struct placement placement = {plane->id, head->crtc_id, head->width, head->height, area};
	uint64_t lease_serial = overlay->lease ? overlay->lease->serial : 0;
	int error = overlay->last_test.error;

	if (devices->card->quirks->has_costly_tests &&
	    memcmp(&placement, &overlay->last_test.placement, sizeof placement) == 0 &&
	    (error == 0 || (is_refusal(error) && lease_serial == overlay->last_test.lease_serial)))
		return error;
	overlay->last_test.placement = placement;
	overlay->last_test.lease_serial = lease_serial;
	overlay->last_test.raised = true;
	error = commit_atomic(authority, plane, &overlay->dumb, area, true,
			      DRM_MODE_ATOMIC_TEST_ONLY);
	/* Some drivers refuse two planes with one zpos. */
	if (error < 0 && plane->properties[PROPERTY_ZPOS] &&
	    plane_is_above_primary(&devices->card->planes, plane, head->crtc_index, false)) {
		overlay->last_test.raised = false;
		error = commit_atomic(authority, plane, &overlay->dumb, area, false,
				      DRM_MODE_ATOMIC_TEST_ONLY);
	}
	return overlay->last_test.error = error;
}

/*
 * Makes at most one commit, and a blocking one: a non-blocking commit would make the program's
 * next flip fail. `authority` is a lease, or a master.
 */
static int commit_plane(struct overlay *overlay, const struct devices *devices, int authority,
			pixman_box32_t area, bool only_test, bool is_on)
{
	const struct plane *plane = overlay->plane;
	bool atomic =
		devices->card->atomic && drmSetClientCap(authority, DRM_CLIENT_CAP_ATOMIC, 1) == 0;
	int error = atomic ? test_atomic(overlay, devices, authority, area) : 0;
	bool raised = !atomic || overlay->last_test.raised;

	if (error < 0 || only_test)
		return error;
	error = atomic ? commit_atomic(authority, plane, &overlay->dumb, area, raised, 0)
		       : commit_legacy(authority, plane, &overlay->dumb, area, is_on);
	if (error == 0) {
		overlay->placed = area;
		overlay->placed_zpos = raised ? plane->values[PROPERTY_ZPOS] : plane->zpos;
	}
	return error;
}

int overlay_commit(struct overlay *overlay, const struct devices *devices, enum action action)
{
	bool is_on = read_state(overlay, devices->card, overlay->plane) == PLANE_ON;
	int authority =
		action == ACTION_TAKE ? card_take_master(devices->card) : overlay->lease->fd;
	/* A plane that must grow keeps what it had, so that a moving thing soon needs no more. */
	pixman_box32_t area = join(overlay->placed, overlay->wanted);

	if (authority < 0)
		return authority;
	if (action == ACTION_TAKE) /* There will be no lease with which to grow. */
		area = overlay->dumb.area;
	else if (box_equal(area, overlay->placed))
		area = overlay->wanted;
	int error = commit_plane(overlay, devices, authority, area, action == ACTION_TEST, is_on);
	if (is_refusal(error) && action != ACTION_TEST && !box_equal(area, overlay->wanted))
		error = commit_plane(overlay, devices, authority, overlay->wanted, false, is_on);
	if (action == ACTION_TAKE)
		close(authority);
	overlay->taken = action == ACTION_TAKE && error == 0;
	if (!is_refusal(error))
		return error;
	log_warning("kernel: plane %u was refused: %s", overlay->plane->id, strerror(-error));
	if (!overlay->refused_plane_id && !is_on)
		overlay->refused_plane_id = overlay->plane->id;
	return error;
}

void overlay_flush(const struct overlay *overlay, const struct card *card)
{
	if (overlay->lease && overlay->dumb.framebuffer_id && card->quirks->takes_dirtyfb)
		drmModeDirtyFB(overlay->lease->fd, overlay->dumb.framebuffer_id, NULL, 0);
}

enum authority overlay_authority(const struct overlay *overlay)
{
	if (overlay->lease)
		return overlay->lease->authority;
	return overlay->taken ? AUTHORITY_TAKEN : AUTHORITY_NONE;
}
