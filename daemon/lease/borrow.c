/*
 * While a copy of the master's descriptor is held here, master cannot end: if the program died
 * just then, the next one would fail to start. So the copy is held under PTRACE_SEIZE, which does
 * not stop the program, but keeps its parent's wait() from returning.
 *
 * PTRACE_DETACH works only on a stopped tracee. A tracer that ends lets go of a running one, and,
 * provided that it never waited, any signal that arrived meanwhile is delivered. Tracing belongs
 * to a thread, so each attempt has a thread of its own.
 */
#include "daemon/lease/borrow.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "common/drm/holders.h"

struct search {
	const struct lease_request *request;
	pid_t asker;
	pid_t pid;
	int fd;
	int result;
};

/* The number may have been reused since the link was read, and drmIsMaster() trusts any file. */
static bool is_the_card(int fd, uint32_t card)
{
	struct stat status;

	return fstat(fd, &status) == 0 && S_ISCHR(status.st_mode) &&
	       status.st_rdev == makedev(DRM_DEVICE_MAJOR, card);
}

static int lease_from(int process, const struct search *search)
{
	const struct lease_request *request = search->request;
	const uint32_t objects[] = {request->connector, request->crtc, request->plane};
	int copy = (int)syscall(SYS_pidfd_getfd, process, search->fd, 0);
	int lease = -ESRCH;
	uint32_t lessee;

	if (copy < 0)
		return errno == EBADF ? -ESRCH : -errno;
	if (is_the_card(copy, request->card) && drmIsMaster(copy))
		lease = drmModeCreateLease(copy, objects, 3, O_CLOEXEC, &lessee);
	close(copy);
	return lease;
}

static void *attempt(void *data)
{
	struct search *search = data;
	int process = (int)syscall(SYS_pidfd_open, search->pid, 0);
	int result = -errno;

	if (process >= 0) {
		/* This fails for a program under a debugger, which delays the wait just as well. */
		ptrace(PTRACE_SEIZE, search->pid, NULL, NULL);
		result = lease_from(process, search);
		close(process);
	}
	/* Another lessee passes for a master and then fails, so a failure does not end the search.
	 */
	if (result != -ESRCH)
		search->result = result;
	return NULL;
}

static bool visit(pid_t pid, int fd, void *data)
{
	struct search *search = data;
	pthread_t thread;

	/* PID 1 holds a card only on behalf of logind, which has the same descriptor. */
	if (pid == 1 || pid == search->asker)
		return false;
	search->pid = pid;
	search->fd = fd;
	int error = pthread_create(&thread, NULL, attempt, search);
	if (error) {
		search->result = -error;
		return true;
	}
	pthread_join(thread, NULL);
	return search->result >= 0;
}

/* A new descriptor lacks the universal planes capability, so it is shown overlay planes only. */
static bool is_overlay(int lease, uint32_t plane)
{
	drmModePlaneRes *planes = drmModeGetPlaneResources(lease);
	bool found = planes && planes->count_planes == 1 && planes->planes[0] == plane;

	drmModeFreePlaneResources(planes);
	return found;
}

int borrow_lease(const struct lease_request *request, pid_t asker)
{
	struct search search = {.request = request, .asker = asker, .result = -ESRCH};
	char path[32];

	snprintf(path, sizeof path, "/dev/dri/card%u", request->card);
	holders_visit(path, visit, &search);
	if (search.result < 0 || is_overlay(search.result, request->plane))
		return search.result;

	/* A lease whose master has just ended lists nothing either. */
	int error = drmIsMaster(search.result) ? -EINVAL : -ESRCH;
	close(search.result);
	return error;
}
