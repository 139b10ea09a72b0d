#include "daemon/output/commit.h"

#include <xf86drm.h>

#include "daemon/memory.h"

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

int commit_plane(const struct card *card, int authority, const struct plane *plane,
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
