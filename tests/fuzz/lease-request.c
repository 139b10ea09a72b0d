/* What ooze-lease accepts is exactly one well-formed request; a refusal writes nothing. */
#include <string.h>

#include "daemon/lease/request.h"
#include "tests/fuzz/fuzz.h"

void fuzz_lease_request(const uint8_t *data, size_t size)
{
	static const struct lease_request untouched;
	struct lease_request request = untouched;

	if (lease_request_parse(data, size, &request) < 0) {
		assert(memcmp(&request, &untouched, sizeof request) == 0);
		return;
	}
	assert(size == sizeof request && memcmp(&request, data, size) == 0);
	assert(request.version == LEASE_VERSION);
	assert(request.connector && request.crtc && request.plane);
}
