#include "daemon/lease/request.h"

#include <errno.h>
#include <string.h>

/* Minors from here up are not cards. */
#define CARD_LIMIT 64

int lease_request_parse(const void *bytes, size_t length, struct lease_request *request)
{
	struct lease_request given;

	if (length != sizeof given)
		return -EINVAL;
	memcpy(&given, bytes, sizeof given);
	if (given.version != LEASE_VERSION || given.card >= CARD_LIMIT)
		return -EINVAL;
	if (!given.connector || !given.crtc || !given.plane || given.connector == given.crtc ||
	    given.connector == given.plane || given.crtc == given.plane)
		return -EINVAL;
	*request = given;
	return 0;
}
