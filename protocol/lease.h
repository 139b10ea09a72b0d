/*
 * Between the daemon and ooze-lease, over SOCK_SEQPACKET: one request, then one reply, which on
 * success carries the lease as SCM_RIGHTS.
 */
#pragma once

#include <stdint.h>

#define LEASE_SOCKET "/run/ooze/lease.sock"
#define LEASE_VERSION 1
#define DRM_DEVICE_MAJOR 226

struct lease_request {
	uint32_t version;
	uint32_t card; /* N of /dev/dri/cardN */
	uint32_t connector;
	uint32_t crtc;
	uint32_t plane;
};

struct lease_reply {
	int32_t error; /* 0 or a negative errno; -ESRCH if no master was found */
};
