#include "daemon/output/drm/card.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "common/clock.h"
#include "daemon/memory.h"

#define OPEN_FLAGS (O_RDWR | O_CLOEXEC | O_NONBLOCK)

static void apply_quirks(struct card *card)
{
	const struct driver *quirks = card->quirks = driver_find(card->driver);

	card->self_refresh_is_off = quirks->self_refresh_parameter &&
				    !(quirks->self_refresh_off_bits &
				      ~sysfs_read_number(quirks->self_refresh_parameter));
	if (quirks->underlay_board && sysfs_board_is(quirks->underlay_board))
		for (size_t i = 0; i < card->planes.count; i++)
			card->planes.items[i].takes_argb = false;
}

int card_open(const struct sysfs_card *entry, struct card **opened)
{
	int fd = open(entry->path, OPEN_FLAGS);

	if (fd < 0)
		return -errno;
	/* Keeping master would lock every program out. */
	if (drmDropMaster(fd) < 0 && drmIsMaster(fd)) {
		close(fd);
		return -EPERM;
	}

	struct card *card = memory_new(sizeof *card);
	drmVersion *version = drmGetVersion(fd);
	card->fd = fd;
	card->number = entry->number;
	snprintf(card->path, sizeof card->path, "%s", entry->path);
	snprintf(card->driver, sizeof card->driver, "%s", version ? version->name : entry->driver);
	drmFreeVersion(version);
	drmSetClientCap(fd, DRM_CLIENT_CAP_UNIVERSAL_PLANES, 1);
	card->atomic = drmSetClientCap(fd, DRM_CLIENT_CAP_ATOMIC, 1) == 0;
	planes_read(fd, &card->planes);
	apply_quirks(card);
	*opened = card;
	return 0;
}

void card_close(struct card *card)
{
	if (card)
		close(card->fd);
	free(card);
}

/* SET_MASTER is refused to a descriptor that never was master, so this needs a new one. */
int card_take_master(const struct card *card)
{
	int fd = open(card->path, OPEN_FLAGS);

	if (fd < 0)
		return -errno;
	if (drmIsMaster(fd))
		return fd;
	close(fd);
	return -EBUSY;
}

bool card_is_gone(const struct card *card)
{
	uint64_t unused;

	return drmGetCap(card->fd, DRM_CAP_DUMB_BUFFER, &unused) < 0 && errno == ENODEV;
}

bool card_has_overlay(const struct card *card)
{
	for (size_t i = 0; i < card->planes.count; i++)
		if (card->planes.items[i].type == DRM_PLANE_TYPE_OVERLAY &&
		    card->planes.items[i].takes_argb)
			return true;
	return false;
}

bool head_is_in_scope(const struct head *head, enum driver_scope scope)
{
	return scope == DRIVER_ALWAYS || (scope == DRIVER_ON_PANELS && head->is_panel) ||
	       (scope == DRIVER_WITH_MARGINS && head->has_margins);
}

static int64_t mode_period_ns(const drmModeModeInfo *mode)
{
	int64_t pixels = (int64_t)mode->htotal * mode->vtotal;

	if (mode->flags & DRM_MODE_FLAG_INTERLACE)
		pixels /= 2;
	if (mode->flags & DRM_MODE_FLAG_DBLSCAN)
		pixels *= 2;
	return mode->clock ? pixels * NS_PER_MS / mode->clock : 0;
}

void card_read_crtc(const struct card *card, struct head *head)
{
	drmModeCrtc *crtc = head->crtc_id ? drmModeGetCrtc(card->fd, head->crtc_id) : NULL;
	bool lit = crtc && crtc->mode_valid;

	head->width = lit ? crtc->mode.hdisplay : 0;
	head->height = lit ? crtc->mode.vdisplay : 0;
	head->period_ns = lit ? mode_period_ns(&crtc->mode) : 0;
	head->framebuffer_id = lit ? crtc->buffer_id : 0;
	drmModeFreeCrtc(crtc);
}

static void read_connector_properties(const struct card *card, const drmModeConnector *connector,
				      struct head *head)
{
	for (int i = 0; i < connector->count_props; i++) {
		/* Zero is no margin, and DRM_MODE_DPMS_ON. */
		drmModePropertyRes *property =
			connector->prop_values[i]
				? drmModeGetProperty(card->fd, connector->props[i])
				: NULL;

		head->asleep |= property && strcmp(property->name, "DPMS") == 0;
		head->has_margins |= property && strstr(property->name, " margin");
		drmModeFreeProperty(property);
	}
}

static struct head read_head(const struct card *card, const drmModeRes *resources,
			     const drmModeConnector *connector)
{
	const char *type = drmModeGetConnectorTypeName(connector->connector_type);
	drmModeEncoder *encoder = drmModeGetEncoder(card->fd, connector->encoder_id);
	struct head head = {
		.connector_id = connector->connector_id,
		.connected = connector->connection != DRM_MODE_DISCONNECTED,
		.is_panel = connector->connector_type == DRM_MODE_CONNECTOR_eDP ||
			    connector->connector_type == DRM_MODE_CONNECTOR_DSI,
		.crtc_id = encoder ? encoder->crtc_id : 0,
	};

	drmModeFreeEncoder(encoder);
	snprintf(head.name, sizeof head.name, "%s-%u", type ? type : "Unknown",
		 connector->connector_type_id);
	for (int i = 0; i < resources->count_crtcs; i++)
		if (resources->crtcs[i] == head.crtc_id)
			head.crtc_index = (unsigned)i;
	if (head.crtc_id)
		read_connector_properties(card, connector, &head);
	card_read_crtc(card, &head);
	return head;
}

size_t card_list_heads(const struct card *card, struct head heads[SYSFS_CONNECTORS_MAX])
{
	drmModeRes *resources = drmModeGetResources(card->fd);
	size_t count = 0;

	for (int i = 0; resources && i < resources->count_connectors; i++) {
		drmModeConnector *connector =
			drmModeGetConnectorCurrent(card->fd, resources->connectors[i]);

		if (connector && count < SYSFS_CONNECTORS_MAX) {
			heads[count] = read_head(card, resources, connector);
			heads[count++].order = i;
		}
		drmModeFreeConnector(connector);
	}
	drmModeFreeResources(resources);
	return count;
}

void card_read_stack(const struct card *card, const struct head *head, uint32_t own_framebuffer_id,
		     struct plane_stack *stack)
{
	stack->used = 0;
	stack->has_overlays = false;
	for (size_t i = 0; head->crtc_id && i < card->planes.count; i++) {
		const struct plane *plane = &card->planes.items[i];
		struct drm_mode_get_plane state = {.plane_id = plane->id};

		if (plane->type == DRM_PLANE_TYPE_CURSOR ||
		    !(plane->possible_crtcs >> head->crtc_index & 1) ||
		    drmIoctl(card->fd, DRM_IOCTL_MODE_GETPLANE, &state) < 0 || !state.fb_id ||
		    state.fb_id == own_framebuffer_id || state.crtc_id != head->crtc_id)
			continue;
		stack->used |= UINT64_C(1) << i;
		stack->has_overlays |= plane->type == DRM_PLANE_TYPE_OVERLAY;
	}
}

/* If it cannot be read, it is taken to be the highest that it can be. */
static uint64_t read_zpos(const struct card *card, const struct plane *plane)
{
	uint64_t zpos = plane->values[PROPERTY_ZPOS];
	drmModeObjectProperties *list =
		plane->properties[PROPERTY_ZPOS]
			? drmModeObjectGetProperties(card->fd, plane->id, DRM_MODE_OBJECT_PLANE)
			: NULL;

	for (uint32_t i = 0; list && i < list->count_props; i++)
		if (list->props[i] == plane->properties[PROPERTY_ZPOS])
			zpos = list->prop_values[i];
	drmModeFreeObjectProperties(list);
	return zpos;
}

/* Reading a zpos takes every lock, so it is done only for a plane that could be above this one. */
bool card_is_on_top(const struct card *card, struct plane_stack *stack, const struct plane *plane,
		    uint64_t zpos)
{
	for (size_t i = 0; i < card->planes.count; i++) {
		const struct plane *other = &card->planes.items[i];
		uint64_t bit = UINT64_C(1) << i;

		if (!(stack->used & bit) || other == plane ||
		    plane_is_above(plane, zpos, other, other->values[PROPERTY_ZPOS]))
			continue;
		if (!(stack->zpos_known & bit))
			stack->zpos[i] = read_zpos(card, other);
		stack->zpos_known |= bit;
		if (!plane_is_above(plane, zpos, other, stack->zpos[i]))
			return false;
	}
	return true;
}
