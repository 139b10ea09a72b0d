#include "tests/unit/fake-card.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <linux/fb.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define PRIMARY DRM_PLANE_TYPE_PRIMARY
#define OVERLAY DRM_PLANE_TYPE_OVERLAY
#define CURSOR DRM_PLANE_TYPE_CURSOR
#define PLANE(kind, mask, ...)                                                                     \
	{                                                                                          \
		.type = (kind), .crtcs = (mask), __VA_ARGS__                                       \
	}
#define FIXED(level) .zpos_kind = ZPOS_FIXED, .zpos = (level)
#define MUTABLE(level) .zpos_kind = ZPOS_MUTABLE, .zpos = (level)

const struct fake_card fake_vc4 = {
	"vc4",
	.zpos_max = 17,
	.planes = {PLANE(PRIMARY, 1, FIXED(0)), PLANE(PRIMARY, 2, FIXED(0)),
		   PLANE(OVERLAY, 3, MUTABLE(1)), PLANE(OVERLAY, 3, MUTABLE(2)),
		   PLANE(OVERLAY, 3, MUTABLE(3)), PLANE(CURSOR, 1, MUTABLE(17))},
};

const struct fake_card fake_i915 = {
	"i915",
	.planes = {PLANE(PRIMARY, 1, FIXED(0)), PLANE(OVERLAY, 1, FIXED(1)),
		   PLANE(OVERLAY, 1, FIXED(2)), PLANE(CURSOR, 1, FIXED(3)),
		   PLANE(PRIMARY, 2, FIXED(0)), PLANE(OVERLAY, 2, FIXED(1)),
		   PLANE(OVERLAY, 2, FIXED(2))},
};

const struct fake_card fake_amdgpu = {
	"amdgpu",
	.planes = {PLANE(PRIMARY, 2, FIXED(0)), PLANE(PRIMARY, 1, FIXED(0)),
		   PLANE(OVERLAY, 255, FIXED(1)), PLANE(CURSOR, 1, FIXED(255))},
};

/* Its cluster windows take only compressed buffers. */
const struct fake_card fake_rockchip = {
	"rockchip",
	.zpos_max = 5,
	.planes = {PLANE(PRIMARY, 1, MUTABLE(2)), PLANE(OVERLAY, 1, MUTABLE(0)),
		   PLANE(OVERLAY, 1, MUTABLE(3), .only_tiled = true)},
};

const struct fake_card fake_meson = {
	"meson",
	.planes = {PLANE(PRIMARY, 1, FIXED(1)), PLANE(OVERLAY, 1, FIXED(0), .no_argb = true)},
};

const struct fake_card fake_underlay_only = {
	"underlay",
	.planes = {PLANE(PRIMARY, 1, FIXED(1)), PLANE(OVERLAY, 1, FIXED(0))},
};

const struct fake_card fake_nouveau = {
	"nouveau",
	.legacy = true,
	.zpos_max = 254,
	.planes = {PLANE(PRIMARY, 1, MUTABLE(0)), PLANE(OVERLAY, 1, MUTABLE(1))},
};

struct fake_card fake_card;

static void *pointer_to(uint64_t address)
{
	return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* As the kernel does: fill the caller's array if it is large enough, and say how long it must be.
 */
static void give(uint64_t address, uint32_t *room, const void *items, size_t count, size_t size)
{
	if (address && *room >= count)
		memcpy(pointer_to(address), items, count * size);
	*room = (uint32_t)count;
}

static void give_ids(uint64_t address, uint32_t *room, uint32_t first, size_t count)
{
	uint32_t ids[FAKE_PLANES_MAX];

	for (uint32_t i = 0; i < count; i++)
		ids[i] = first + i;
	give(address, room, ids, count, sizeof *ids);
}

static struct fake_plane *plane_of(uint32_t id)
{
	return &fake_card.planes[id - FAKE_PLANE];
}

static int get_version(struct drm_version *version)
{
	version->name_len = version->date_len = version->desc_len = strlen(fake_card.driver);
	if (version->name)
		memcpy(version->name, fake_card.driver, version->name_len);
	return 0;
}

static int get_planes(struct drm_mode_get_plane_res *list)
{
	size_t count = 0;

	while (fake_card.planes[count].crtcs)
		count++;
	give_ids(list->plane_id_ptr, &list->count_planes, FAKE_PLANE, count);
	return 0;
}

static int get_plane(struct drm_mode_get_plane *answer)
{
	const struct fake_plane *plane = plane_of(answer->plane_id);
	const uint32_t formats[] = {DRM_FORMAT_NV12, DRM_FORMAT_ARGB8888};

	answer->possible_crtcs = plane->crtcs;
	answer->fb_id = plane->framebuffer_id;
	answer->crtc_id = plane->framebuffer_id ? FAKE_CRTC + plane->crtc_index : 0;
	give(answer->format_type_ptr, &answer->count_format_types, formats, plane->no_argb ? 1 : 2,
	     sizeof *formats);
	return 0;
}

static int get_properties(struct drm_mode_obj_get_properties *list)
{
	const struct fake_plane *plane = plane_of(list->obj_id);
	const uint64_t all[FAKE_PROPERTY_END] = {
		[FAKE_TYPE] = plane->type, [FAKE_IN_FORMATS] = list->obj_id, [FAKE_BLEND] = 1,
		[FAKE_ZPOS] = plane->zpos, [FAKE_FIXED_ZPOS] = plane->zpos,
	};
	uint32_t ids[FAKE_PROPERTY_END];
	uint64_t values[FAKE_PROPERTY_END];
	uint32_t room = list->count_props;
	size_t count = 0;

	fake_card.property_reads++;
	for (uint32_t id = 1; id < (fake_card.legacy ? FAKE_FB_ID : FAKE_PROPERTY_END); id++) {
		if ((id == FAKE_ZPOS && plane->zpos_kind != ZPOS_MUTABLE) ||
		    (id == FAKE_FIXED_ZPOS && plane->zpos_kind != ZPOS_FIXED))
			continue;
		ids[count] = id;
		values[count++] = all[id];
	}
	give(list->props_ptr, &room, ids, count, sizeof *ids);
	give(list->prop_values_ptr, &list->count_props, values, count, sizeof *values);
	return 0;
}

static int get_property(struct drm_mode_get_property *property)
{
	static const char *const names[] = {
		"",       "type",        "IN_FORMATS", "pixel blend mode", "alpha",  "rotation",
		"zpos",   "zpos",        "FB_ID",      "CRTC_ID",          "SRC_W",  "CRTC_X",
		"CRTC_W", "SRC_X",       "SRC_Y",      "CRTC_Y",           "CRTC_H", "",
		"DPMS",   "left margin",
	};
	static const struct drm_mode_property_enum blends[] = {
		{2, "None"}, {FAKE_PREMULTIPLIED, "Pre-multiplied"}, {1, "Coverage"}};
	uint32_t id = property->prop_id;
	const uint64_t range[] = {0, id == FAKE_ZPOS ? fake_card.zpos_max : UINT16_MAX};

	snprintf(property->name, sizeof property->name, "%s", names[id]);
	property->flags = (id == FAKE_BLEND ? DRM_MODE_PROP_ENUM : DRM_MODE_PROP_RANGE) |
			  (id == FAKE_FIXED_ZPOS ? DRM_MODE_PROP_IMMUTABLE : 0);
	give(property->values_ptr, &property->count_values, range, 2, sizeof *range);
	if (id == FAKE_BLEND)
		give(property->enum_blob_ptr, &property->count_enum_blobs, blends, COUNT(blends),
		     sizeof *blends);
	return 0;
}

static int get_blob(struct drm_mode_get_blob *answer)
{
	struct blob {
		struct drm_format_modifier_blob head;
		uint32_t formats[2];
		struct drm_format_modifier modifiers[2];
	} blob = {
		{1, 0, 2, offsetof(struct blob, formats), 2, offsetof(struct blob, modifiers)},
		{DRM_FORMAT_NV12, DRM_FORMAT_ARGB8888},
		{{.formats = 3, .modifier = DRM_FORMAT_MOD_ARM_AFBC(1)},
		 {.formats = plane_of(answer->blob_id)->only_tiled ? 1 : 3}},
	};

	give(answer->data, &answer->length, &blob, sizeof blob, 1);
	return 0;
}

static int set_value(uint32_t id, uint64_t value)
{
	fake_card.was_set[id] = true;
	fake_card.values[id] = value;
	return 0;
}

static int commit(const struct drm_mode_atomic *request)
{
	uint32_t plane_id = *(const uint32_t *)pointer_to(request->objs_ptr);
	uint32_t count = *(const uint32_t *)pointer_to(request->count_props_ptr);
	const uint32_t *ids = pointer_to(request->props_ptr);
	const uint64_t *values = pointer_to(request->prop_values_ptr);
	bool only_test = request->flags & DRM_MODE_ATOMIC_TEST_ONLY;

	*(only_test ? &fake_card.tests : &fake_card.commits) += 1;
	for (uint32_t i = 0; i < count; i++)
		if (ids[i] == FAKE_FIXED_ZPOS || plane_of(plane_id)->refused ||
		    (ids[i] == FAKE_ZPOS && fake_card.refuses_zpos_change))
			return -EINVAL;
	uint64_t pixels = 1;
	for (uint32_t i = 0; i < count; i++)
		pixels *= ids[i] == FAKE_CRTC_W || ids[i] == FAKE_CRTC_H ? values[i] : 1;
	if (fake_card.pixels_max && pixels > fake_card.pixels_max)
		return -ENOSPC;
	if (only_test)
		return 0;
	for (uint32_t i = 0; i < count; i++)
		set_value(ids[i], values[i]);
	fake_card.commit_flags = request->flags;
	fake_card.committed_plane = plane_id;
	plane_of(plane_id)->framebuffer_id = (uint32_t)fake_card.values[FAKE_FB_ID];
	plane_of(plane_id)->crtc_index = (uint32_t)fake_card.values[FAKE_CRTC_ID] - FAKE_CRTC;
	return 0;
}

static int set_plane(const struct drm_mode_set_plane *request)
{
	fake_card.legacy_commits++;
	fake_card.committed_plane = request->plane_id;
	set_value(FAKE_FB_ID, request->fb_id);
	set_value(FAKE_CRTC_X, (uint64_t)request->crtc_x);
	return set_value(FAKE_SRC_W, request->src_w);
}

static int get_resources(struct drm_mode_card_res *list)
{
	give_ids(list->connector_id_ptr, &list->count_connectors, FAKE_CONNECTOR, FAKE_HEADS_MAX);
	give_ids(list->crtc_id_ptr, &list->count_crtcs, FAKE_CRTC, FAKE_HEADS_MAX);
	return 0;
}

static int get_connector(struct drm_mode_get_connector *connector)
{
	uint32_t index = connector->connector_id - FAKE_CONNECTOR;
	const struct fake_head *head = &fake_card.heads[index];
	const uint64_t values[] = {head->asleep ? DRM_MODE_DPMS_OFF : DRM_MODE_DPMS_ON,
				   head->margin};
	uint32_t room = connector->count_props;

	fake_card.probes += connector->count_modes == 0;
	connector->count_modes = 0;
	give_ids(connector->props_ptr, &room, FAKE_DPMS, 2);
	give(connector->prop_values_ptr, &connector->count_props, values, 2, sizeof *values);
	connector->connector_type =
		head->is_panel ? DRM_MODE_CONNECTOR_eDP : DRM_MODE_CONNECTOR_HDMIA;
	connector->connector_type_id = index + 1;
	connector->connection = head->connected ? DRM_MODE_CONNECTED : DRM_MODE_DISCONNECTED;
	connector->encoder_id = head->width ? FAKE_ENCODER + index : 0;
	return 0;
}

static int get_encoder(struct drm_mode_get_encoder *encoder)
{
	encoder->crtc_id = encoder->encoder_id - FAKE_ENCODER + FAKE_CRTC;
	return encoder->encoder_id ? 0 : -ENOENT;
}

static int get_crtc(struct drm_mode_crtc *crtc)
{
	const struct fake_head *head = &fake_card.heads[crtc->crtc_id - FAKE_CRTC];

	crtc->mode_valid = head->width > 0;
	crtc->mode.hdisplay = head->width;
	crtc->mode.vdisplay = head->width / 2;
	crtc->fb_id = head->framebuffer_id;
	return 0;
}

static int set_capability(const struct drm_set_client_cap *request)
{
	return request->capability == DRM_CLIENT_CAP_ATOMIC && fake_card.legacy ? -EOPNOTSUPP : 0;
}

static int set_property(const struct drm_mode_obj_set_property *request)
{
	return set_value(request->prop_id, request->value);
}

static int get_framebuffer(struct drm_mode_fb_cmd *framebuffer)
{
	if (framebuffer->fb_id >= 32 || !(fake_card.console_sized >> framebuffer->fb_id & 1))
		return -ENOENT;
	*framebuffer = (struct drm_mode_fb_cmd){framebuffer->fb_id, 640, 320, .pitch = 640 * 4};
	return 0;
}

static int create_dumb(struct drm_mode_create_dumb *dumb)
{
	dumb->handle = 1;
	dumb->pitch = dumb->width * 4;
	dumb->size = (uint64_t)dumb->pitch * dumb->height;
	return 0;
}

static int add_framebuffer(struct drm_mode_fb_cmd2 *framebuffer)
{
	framebuffer->fb_id = FAKE_FRAMEBUFFER;
	return 0;
}

static int remove_framebuffer(const uint32_t *id)
{
	for (size_t i = 0; i < FAKE_PLANES_MAX; i++)
		if (fake_card.planes[i].framebuffer_id == *id)
			fake_card.planes[i].framebuffer_id = 0;
	return 0;
}

static int get_variable(struct fb_var_screeninfo *variable)
{
	*variable = (struct fb_var_screeninfo){640,
					       320,
					       640,
					       320,
					       .bits_per_pixel = 32,
					       .red = {16, 8, 0},
					       .green = {8, 8, 0},
					       .blue = {0, 8, 0}};
	return 0;
}

static int get_fixed(struct fb_fix_screeninfo *fixed)
{
	*fixed = (struct fb_fix_screeninfo){.smem_len = 640 * 320 * 4,
					    .visual = fake_card.has_palette ? FB_VISUAL_PSEUDOCOLOR
									    : FB_VISUAL_TRUECOLOR,
					    .line_length = 640 * 4};
	return 0;
}

static int answer(unsigned long request, void *argument)
{
	/* clang-format off */
	switch (request) {
	case DRM_IOCTL_VERSION: return get_version(argument);
	case DRM_IOCTL_SET_CLIENT_CAP: return set_capability(argument);
	case DRM_IOCTL_DROP_MASTER: return fake_card.keeps_master ? -EACCES : 0;
	case DRM_IOCTL_MODE_GETPLANERESOURCES: return get_planes(argument);
	case DRM_IOCTL_MODE_GETPLANE: return get_plane(argument);
	case DRM_IOCTL_MODE_OBJ_GETPROPERTIES: return get_properties(argument);
	case DRM_IOCTL_MODE_GETPROPERTY: return get_property(argument);
	case DRM_IOCTL_MODE_GETPROPBLOB: return get_blob(argument);
	case DRM_IOCTL_MODE_ATOMIC: return commit(argument);
	case DRM_IOCTL_MODE_SETPLANE: return set_plane(argument);
	case DRM_IOCTL_MODE_OBJ_SETPROPERTY: return set_property(argument);
	case DRM_IOCTL_MODE_GETRESOURCES: return get_resources(argument);
	case DRM_IOCTL_MODE_GETCONNECTOR: return get_connector(argument);
	case DRM_IOCTL_MODE_GETENCODER: return get_encoder(argument);
	case DRM_IOCTL_MODE_GETCRTC: return get_crtc(argument);
	case DRM_IOCTL_GET_CAP: return fake_card.is_gone ? -ENODEV : 0;
	case DRM_IOCTL_MODE_GETFB: return get_framebuffer(argument);
	case DRM_IOCTL_MODE_CREATE_DUMB: return create_dumb(argument);
	case DRM_IOCTL_MODE_MAP_DUMB: return 0;
	case DRM_IOCTL_MODE_ADDFB2: return add_framebuffer(argument);
	case DRM_IOCTL_MODE_RMFB: return remove_framebuffer(argument);
	case DRM_IOCTL_MODE_DIRTYFB: fake_card.flushes++; return 0;
	case FBIOGET_VSCREENINFO: return get_variable(argument);
	case FBIOGET_FSCREENINFO: return get_fixed(argument);
	default: return -EINVAL;
	}
	/* clang-format on */
}

/* In 32 bits, 64-bit time renames ioctl(). libdrm may have been built without it. */
#if defined(_TIME_BITS) && __TIMESIZE == 32
int ioctl_for_32_bit_time(int fd, unsigned long request, ...) __asm__("ioctl")
	__attribute__((alias("__ioctl_time64"), visibility("default"), nothrow, leaf));
#endif

__attribute__((visibility("default"))) int ioctl(int fd, unsigned long request, ...)
{
	va_list arguments;

	va_start(arguments, request);
	int result = answer(request, va_arg(arguments, void *));
	va_end(arguments);
	if (result < 0)
		errno = -result;
	return result < 0 ? -1 : 0;
}
