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

/* i915 needs DIRTYFB under panel self-refresh. Elsewhere it is absent, or a blocking commit. */
bool card_wants_flush(const struct card *card)
{
	return strcmp(card->driver, "i915") == 0;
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

static bool is_asleep(const struct card *card, const drmModeConnector *connector)
{
	for (int i = 0; i < connector->count_props; i++) {
		drmModePropertyRes *property = drmModeGetProperty(card->fd, connector->props[i]);
		bool found = property && strcmp(property->name, "DPMS") == 0;

		drmModeFreeProperty(property);
		if (found)
			return connector->prop_values[i] != DRM_MODE_DPMS_ON;
	}
	return false;
}

static struct head read_head(const struct card *card, const drmModeRes *resources,
			     const drmModeConnector *connector)
{
	const char *type = drmModeGetConnectorTypeName(connector->connector_type);
	drmModeEncoder *encoder = drmModeGetEncoder(card->fd, connector->encoder_id);
	struct head head = {
		.connector_id = connector->connector_id,
		.connected = connector->connection != DRM_MODE_DISCONNECTED,
		.crtc_id = encoder ? encoder->crtc_id : 0,
	};

	drmModeFreeEncoder(encoder);
	snprintf(head.name, sizeof head.name, "%s-%u", type ? type : "Unknown",
		 connector->connector_type_id);
	for (int i = 0; i < resources->count_crtcs; i++)
		if (resources->crtcs[i] == head.crtc_id)
			head.crtc_index = (unsigned)i;
	head.asleep = head.crtc_id && is_asleep(card, connector);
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

		if (connector && count < SYSFS_CONNECTORS_MAX)
			heads[count++] = read_head(card, resources, connector);
		drmModeFreeConnector(connector);
	}
	drmModeFreeResources(resources);
	return count;
}
