#include "common/drm/sysfs.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <linux/fb.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/io.h"

#define CLASS "/sys/class/drm/card"

static const char *last_part(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

static bool attribute_begins(const char *folder, const char *name, const char *word)
{
	char path[PATH_MAX];
	char text[32];

	snprintf(path, sizeof path, "%s/%s", folder, name);
	io_read_text(path, text, sizeof text);
	return strncmp(text, word, strlen(word)) == 0;
}

static glob_t find_under(const char *card_folder, const char *pattern)
{
	char whole[PATH_MAX];
	glob_t found = {0};

	snprintf(whole, sizeof whole, "%s%s", card_folder, pattern);
	glob(whole, 0, NULL, &found);
	return found;
}

static void read_connectors(const char *card_folder, struct sysfs_card *card)
{
	glob_t found = find_under(card_folder, "-*");

	for (size_t i = 0; i < found.gl_pathc && card->connector_count < SYSFS_CONNECTORS_MAX;
	     i++) {
		const char *folder = found.gl_pathv[i];
		const char *name = folder + strlen(card_folder) + 1;

		if (strncmp(name, "Writeback", strlen("Writeback")) == 0)
			continue;
		struct sysfs_connector *connector = &card->connectors[card->connector_count++];
		snprintf(connector->name, sizeof connector->name, "%s", name);
		connector->connected = !attribute_begins(folder, "status", "disconnected");
		connector->enabled = attribute_begins(folder, "enabled", "enabled");
	}
	globfree(&found);
}

/* A device with no driver bound, as vkms is, goes by its own name. */
static void read_driver(const char *card_folder, struct sysfs_card *card)
{
	static const char *const links[] = {"device/driver", "device"};

	for (size_t i = 0; i < 2 && !*card->driver; i++) {
		char path[PATH_MAX];
		char target[PATH_MAX] = "";

		snprintf(path, sizeof path, "%s/%s", card_folder, links[i]);
		if (readlink(path, target, sizeof target - 1) > 0)
			snprintf(card->driver, sizeof card->driver, "%s", last_part(target));
	}
}

static void read_card(const char *folder, struct sysfs_card *card)
{
	glob_t found = find_under(folder, "/device/graphics/fb*");

	*card = (struct sysfs_card){.number = (int)strtol(folder + strlen(CLASS), NULL, 10)};
	snprintf(card->path, sizeof card->path, "/dev/dri/card%d", card->number);
	if (found.gl_pathc > 0)
		snprintf(card->framebuffer, sizeof card->framebuffer, "/dev/%s",
			 last_part(found.gl_pathv[0]));
	globfree(&found);
	read_driver(folder, card);
	read_connectors(folder, card);
}

void sysfs_read_cards(struct sysfs_cards *sysfs)
{
	glob_t found = find_under(CLASS, "[0-9]*");

	sysfs->count = 0;
	for (size_t i = 0; i < found.gl_pathc && sysfs->count < SYSFS_CARDS_MAX; i++)
		if (!strchr(found.gl_pathv[i], '-'))
			read_card(found.gl_pathv[i], &sysfs->cards[sysfs->count++]);
	globfree(&found);
}

bool sysfs_is_same_device(const char *path, const char *node)
{
	struct stat a;
	struct stat b;

	return stat(path, &a) == 0 && stat(node, &b) == 0 && S_ISCHR(a.st_mode) &&
	       a.st_rdev == b.st_rdev;
}

unsigned long sysfs_read_number(const char *path)
{
	char text[32];

	io_read_text(path, text, sizeof text);
	return strtoul(text, NULL, 0);
}

bool sysfs_board_is(const char *compatible)
{
	char names[512];
	ssize_t length =
		io_read_text("/sys/firmware/devicetree/base/compatible", names, sizeof names);

	return length > 0 &&
	       memmem(names, (size_t)length, compatible, strlen(compatible) + 1) != NULL;
}

/*
 * DRM's fbdev layer turns a palette away under a master, before it sees that there is no such
 * entry. Most other requests never reach the driver from a 32-bit process on a 64-bit kernel.
 */
bool fbdev_card_has_master(int fbdev)
{
	uint16_t level = 0;
	struct fb_cmap beyond = {
		.start = 0x10000, .len = 1, .red = &level, .green = &level, .blue = &level};

	return ioctl(fbdev, FBIOPUTCMAP, &beyond) < 0 && errno == EBUSY;
}
