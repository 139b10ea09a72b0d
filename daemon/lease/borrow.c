#include "daemon/lease/borrow.h"

#include <errno.h>
#include <stdio.h>
#include <sys/sysmacros.h>

#include "common/drm/holders.h"
#include "common/drm/master-lease.h"

struct search {
	const struct lease_request *request;
	pid_t asker;
	int result;
};

static bool visit(pid_t pid, int fd, void *data)
{
	struct search *search = data;
	const struct lease_request *request = search->request;
	const uint32_t objects[] = {request->connector, request->crtc, request->plane};

	/* PID 1 holds a card only on behalf of logind, which has the same descriptor. */
	if (pid == 1 || pid == search->asker)
		return false;

	/* Another lessee passes for a master and fails, so a failure does not end the search. */
	int result = master_lease(pid, fd, makedev(DRM_DEVICE_MAJOR, request->card), objects);
	if (result != -ESRCH)
		search->result = result;
	return result >= 0;
}

int borrow_lease(const struct lease_request *request, pid_t asker)
{
	struct search search = {.request = request, .asker = asker, .result = -ESRCH};
	char path[32];

	snprintf(path, sizeof path, "/dev/dri/card%u", request->card);
	holders_visit(path, visit, &search);
	return search.result;
}
