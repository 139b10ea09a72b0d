/* The uinput device that stands in for one that is forwarded. */
#pragma once

#include "daemon/input/nodes/node.h"
#include "protocol/value.h"

/* A copy's port goes on with a slash and the name of its source's node, for udev's rule. */
#define MIRROR_PORT "ooze/forward"

enum mirror_kind {
	MIRROR_POINTER, /* for a relative device: its axes count the pixels of `mode` */
	MIRROR_AIM,     /* these two are copies, with their source's name, IDs and ranges */
	MIRROR_TOUCH,
};

/*
 * made() is called later, on the loop's thread, unless the mirror has been destroyed by then;
 * `problem` is NULL if it can be used.
 */
struct mirror *mirror_create(const struct node *source, enum mirror_kind kind,
			     struct dimensions mode,
			     void (*made)(void *data, const struct problem *problem), void *data);

/* Takes NULL. The kernel releases whatever was held down. */
void mirror_destroy(struct mirror *mirror);

int mirror_fd(const struct mirror *mirror);
bool mirror_has_node(const struct mirror *mirror, const char *syspath);

/* Positions run from 0 to 1 of its axes. */
void mirror_point(struct mirror *mirror, struct position position);

/* A finger lands or moves; with NULL it lifts. `slot` is below 32. */
void mirror_touch(struct mirror *mirror, unsigned slot, const struct position *position);

/* One event, in a frame of its own. */
void mirror_send(struct mirror *mirror, unsigned type, unsigned code, int value);
