/* Making a lease on behalf of another process, which is DRM master. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#define MASTER_LEASE_OBJECTS 3

/*
 * Leases a connector, a CRTC and a plane through descriptor `fd` of process `pid`, which the caller
 * must be allowed to trace. Returns the lease; -ESRCH if that descriptor is not, or is no longer,
 * the master of the device `card`; or another negative errno. A plane that is no overlay is
 * refused, with -EINVAL, on a screen that the process uses. No other thread may wait for children
 * meanwhile.
 */
int master_lease(pid_t pid, int fd, dev_t card, const uint32_t objects[MASTER_LEASE_OBJECTS]);
