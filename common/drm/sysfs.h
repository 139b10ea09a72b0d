/*
 * The machine's display devices, from sysfs alone: nothing is opened and no connector is probed.
 * This uses only libc, so that the doctor can share it.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define SYSFS_CARDS_MAX 8
#define SYSFS_CONNECTORS_MAX 16

struct sysfs_connector {
	char name[32]; /* HDMI-A-1 */
	bool connected;
	bool enabled;
};

struct sysfs_card {
	int number;
	char path[32];
	char driver[32];      /* the kernel module's name for it; may be empty */
	char framebuffer[32]; /* its fbdev's path; may be empty */
	struct sysfs_connector connectors[SYSFS_CONNECTORS_MAX];
	size_t connector_count; /* none on a card that only renders */
};

struct sysfs_cards {
	struct sysfs_card cards[SYSFS_CARDS_MAX];
	size_t count;
};

void sysfs_read_cards(struct sysfs_cards *sysfs);

/* Whether `path`, which may be a symbolic link, and `node` are one device. */
bool sysfs_is_same_device(const char *path, const char *node);

/* 0 if the file cannot be read. */
unsigned long sysfs_read_number(const char *path);

/* Whether the device tree calls the machine this, such as "rockchip,rv1126". */
bool sysfs_board_is(const char *compatible);

/* Whether the card of an open fbdev has a master. Unlike opening the card, asking harms nobody. */
bool fbdev_card_has_master(int fbdev);
