#include "common/drm/planes.h"

#include <drm_fourcc.h>
#include <string.h>
#include <xf86drmMode.h>

static const char *const property_names[PROPERTY_COUNT] = {
	"FB_ID",
	"CRTC_ID",
	"SRC_X",
	"SRC_Y",
	"SRC_W",
	"SRC_H",
	"CRTC_X",
	"CRTC_Y",
	"CRTC_W",
	"CRTC_H",
	"pixel blend mode",
	"alpha",
	"rotation",
	"zpos",
};

static bool lists_linear_argb(const uint8_t *blob)
{
	struct drm_format_modifier_blob head;

	memcpy(&head, blob, sizeof head);
	for (size_t i = 0; i < head.count_modifiers; i++) {
		struct drm_format_modifier entry;

		memcpy(&entry, blob + head.modifiers_offset + i * sizeof entry, sizeof entry);
		for (size_t bit = 0; bit < 64 && entry.offset + bit < head.count_formats; bit++) {
			uint32_t format;

			memcpy(&format, blob + head.formats_offset + (entry.offset + bit) * 4, 4);
			if (entry.modifier == DRM_FORMAT_MOD_LINEAR && entry.formats >> bit & 1 &&
			    format == DRM_FORMAT_ARGB8888)
				return true;
		}
	}
	return head.count_modifiers == 0;
}

static void read_modifiers(int card, uint64_t blob_id, struct plane *plane)
{
	drmModePropertyBlobRes *blob = drmModeGetPropertyBlob(card, (uint32_t)blob_id);

	if (blob && !lists_linear_argb(blob->data))
		plane->takes_argb = false;
	drmModeFreePropertyBlob(blob);
}

static uint64_t wanted_value(enum plane_property which, const drmModePropertyRes *property,
			     uint64_t value)
{
	if (which == PROPERTY_ROTATION)
		return DRM_MODE_ROTATE_0;
	for (int i = 0; which == PROPERTY_BLEND && i < property->count_enums; i++)
		if (strcmp(property->enums[i].name, "Pre-multiplied") == 0)
			return property->enums[i].value;
	return which != PROPERTY_BLEND && property->count_values == 2 ? property->values[1] : value;
}

static void read_property(int card, const drmModePropertyRes *property, uint64_t value,
			  struct plane *plane)
{
	if (strcmp(property->name, "type") == 0) {
		plane->type = value;
	} else if (strcmp(property->name, "IN_FORMATS") == 0) {
		read_modifiers(card, value, plane);
	} else if (strcmp(property->name, "zpos") == 0) {
		plane->has_zpos = true;
		plane->zpos = plane->values[PROPERTY_ZPOS] = value;
	}
	for (enum plane_property i = 0; i < PROPERTY_COUNT; i++) {
		if (strcmp(property->name, property_names[i]) != 0 ||
		    property->flags & DRM_MODE_PROP_IMMUTABLE)
			continue;
		plane->properties[i] = property->prop_id;
		plane->values[i] = wanted_value(i, property, value);
	}
}

static bool read_plane(int card, uint32_t id, struct plane *plane)
{
	drmModePlane *found = drmModeGetPlane(card, id);

	if (!found)
		return false;
	*plane = (struct plane){.id = id, .possible_crtcs = found->possible_crtcs};
	for (uint32_t i = 0; i < found->count_formats; i++)
		plane->takes_argb |= found->formats[i] == DRM_FORMAT_ARGB8888;
	drmModeFreePlane(found);

	drmModeObjectProperties *list = drmModeObjectGetProperties(card, id, DRM_MODE_OBJECT_PLANE);
	if (!list)
		return false;
	for (uint32_t i = 0; i < list->count_props; i++) {
		drmModePropertyRes *property = drmModeGetProperty(card, list->props[i]);

		if (property)
			read_property(card, property, list->prop_values[i], plane);
		drmModeFreeProperty(property);
	}
	drmModeFreeObjectProperties(list);
	return true;
}

void planes_read(int card, struct planes *planes)
{
	drmModePlaneRes *list = drmModeGetPlaneResources(card);

	planes->count = 0;
	for (uint32_t i = 0; list && i < list->count_planes && planes->count < PLANES_MAX; i++)
		planes->count += read_plane(card, list->planes[i], &planes->items[planes->count]);
	drmModeFreePlaneResources(list);
}

const struct plane *planes_find(const struct planes *planes, uint32_t id)
{
	for (size_t i = 0; i < planes->count; i++)
		if (planes->items[i].id == id)
			return &planes->items[i];
	return NULL;
}

static bool serves(const struct plane *plane, unsigned crtc_index)
{
	return plane->possible_crtcs >> crtc_index & 1;
}

bool plane_is_above(const struct plane *plane, uint64_t zpos, const struct plane *other,
		    uint64_t other_zpos)
{
	if (!plane->has_zpos && other->type == DRM_PLANE_TYPE_PRIMARY)
		return true;
	/* Of two planes with the same zpos, the kernel puts the later on top. */
	return zpos != other_zpos ? zpos > other_zpos : plane->id > other->id;
}

bool plane_is_above_primary(const struct planes *planes, const struct plane *plane,
			    unsigned crtc_index, bool raised)
{
	uint64_t zpos = raised ? plane->values[PROPERTY_ZPOS] : plane->zpos;

	for (size_t i = 0; i < planes->count; i++) {
		const struct plane *primary = &planes->items[i];

		if (primary->type == DRM_PLANE_TYPE_PRIMARY && serves(primary, crtc_index) &&
		    !plane_is_above(plane, zpos, primary, primary->zpos))
			return false;
	}
	return true;
}

size_t planes_rank(const struct planes *planes, unsigned crtc_index,
		   const struct plane *ranked[PLANES_MAX])
{
	size_t count = 0;

	for (size_t i = 0; i < planes->count; i++) {
		const struct plane *plane = &planes->items[i];

		if (plane->type != DRM_PLANE_TYPE_OVERLAY || !plane->takes_argb ||
		    !serves(plane, crtc_index) ||
		    !plane_is_above_primary(planes, plane, crtc_index, true))
			continue;

		size_t at = count++;
		for (; at > 0 &&
		       ranked[at - 1]->values[PROPERTY_ZPOS] <= plane->values[PROPERTY_ZPOS];
		     at--)
			ranked[at] = ranked[at - 1];
		ranked[at] = plane;
	}
	return count;
}
