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
	bool is_whole_screen; /* that plane is a primary one, since it has no overlay plane */
};

/* All zeroes is empty. */
struct leases {
	struct lease items[LEASES_MAX];
	size_t count;
	uint64_t last_serial;
};

void leases_finish(struct leases *leases);

/* Takes over `fd`, and closes it unless it is a live lease of the card, of the kind asked for. */
int leases_add(struct leases *leases, const struct card *card, int fd, enum authority authority,
	       bool whole_screen);

/* Closes the dead, and returns the one that is awake, or NULL. */
struct lease *leases_find_awake(struct leases *leases);

void leases_remove(struct leases *leases, struct lease *lease);

bool lease_holds(const struct lease *lease, uint32_t object_id);

/*
 * Asks ooze-lease, and adds the lease. Fails with -ENOTCONN if it is not enabled. It waits some
 * seconds at most, and gives up once `cancel` is readable.
 */
int leases_ask_helper(struct leases *leases, const struct card *card,
		      const struct lease_request *request, int cancel);
