/*
 * The DRM leases that the daemon holds. A lease dies with its master and sleeps while that master
 * is switched away, so there is one for each program, and at most one is awake.
 */
#pragma once

#include "daemon/output/drm/card.h"
#include "daemon/output/report.h"
#include "protocol/lease.h"

#define LEASES_MAX 8
/* A connector, a CRTC and a plane, to which the kernel may add the primary and cursor planes. */
#define LEASE_OBJECTS_MAX 5

struct lease {
	int fd;
	enum authority authority;
	uint64_t serial;
	uint32_t objects[LEASE_OBJECTS_MAX];
	uint32_t plane_id;
};

/* All zeroes is empty. */
struct leases {
	struct lease items[LEASES_MAX];
	size_t count;
	uint64_t last_serial;
};

void leases_finish(struct leases *leases);

/* Takes over `fd`, and closes it unless it is a live lease of one of the card's overlay planes. */
int leases_add(struct leases *leases, const struct card *card, int fd, enum authority authority);

/* Closes the dead, and returns the one that is awake, or NULL. */
struct lease *leases_find_awake(struct leases *leases);

void leases_remove(struct leases *leases, struct lease *lease);

bool lease_holds(const struct lease *lease, uint32_t object_id);

/*
 * Asks ooze-lease. Returns the lease's descriptor, -ENOTCONN if it is not enabled, or another
 * negative errno. It waits some seconds at most, and gives up once `cancel` is readable.
 */
int lease_ask_helper(const struct lease_request *request, int cancel);
