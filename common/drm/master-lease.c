/*
 * While a copy of the master's descriptor is held here, master cannot end: if the program gave the
 * display up just then, the next one would fail to start. So the copy is held for a few ioctls,
 * and under PTRACE_SEIZE. That does not stop the program. But if it dies,
 * its parent's wait() does not return yet; and if it closes the card and starts a game, as a front
 * end does, it stops in its fork or exec.
 *
 * PTRACE_DETACH works only on a stopped tracee. A tracer that ends lets go of a running one, and,
 * provided that it never waited, any signal that arrived meanwhile is delivered. Tracing belongs
 * to a thread, so each attempt has a thread of its own.
 */
#include "common/drm/master-lease.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

struct attempt {
	pid_t pid;
	int fd;
	dev_t card;
	const uint32_t *objects;
	pid_t tracer;
	int result;
};

/* The number may have been reused since the link was read, and drmIsMaster() trusts any file. */
static bool is_the_card(int fd, dev_t card)
{
	struct stat status;

	return fstat(fd, &status) == 0 && S_ISCHR(status.st_mode) && status.st_rdev == card;
}

/* A new descriptor lacks the universal planes capability, so it is shown overlay planes only. */
static bool is_overlay(int lease, uint32_t plane)
{
	drmModePlaneRes *planes = drmModeGetPlaneResources(lease);
	bool found = planes && planes->count_planes == 1 && planes->planes[0] == plane;

	drmModeFreePlaneResources(planes);
	return found;
}

/* Whether one of the master's own framebuffers is on the CRTC or the plane. */
static bool is_in_use(int master, const uint32_t *objects)
{
	drmModeCrtc *crtc = drmModeGetCrtc(master, objects[1]);
	drmModePlane *plane = drmModeGetPlane(master, objects[2]);
	drmModeRes *resources = drmModeGetResources(master);
	bool used = !crtc || !plane || !resources;

	for (int i = 0; !used && i < resources->count_fbs; i++)
		used = resources->fbs[i] == crtc->buffer_id || resources->fbs[i] == plane->fb_id;
	drmModeFreeResources(resources);
	drmModeFreePlane(plane);
	drmModeFreeCrtc(crtc);
	return used;
}

static int create_lease(int master, const uint32_t *objects)
{
	uint32_t lessee;
	int lease = drmModeCreateLease(master, objects, MASTER_LEASE_OBJECTS, O_CLOEXEC, &lessee);

	/* For a master with no universal planes, the kernel adds the primary plane itself. */
	if (lease == -ENOSPC)
		lease = drmModeCreateLease(master, objects, MASTER_LEASE_OBJECTS - 1, O_CLOEXEC,
					   &lessee);
	if (lease < 0 || is_overlay(lease, objects[2]) || !is_in_use(master, objects))
		return lease == -EACCES ? -ESRCH : lease; /* it has just left its VT */
	close(lease);
	return -EINVAL;
}

static int lease_from(int process, const struct attempt *attempt)
{
	int copy = (int)syscall(SYS_pidfd_getfd, process, attempt->fd, 0);
	int lease = -ESRCH;

	if (copy < 0)
		return errno == EBADF ? -ESRCH : -errno;
	if (is_the_card(copy, attempt->card) && drmIsMaster(copy))
		lease = create_lease(copy, attempt->objects);
	close(copy);
	return lease;
}

static void *trace(void *data)
{
	const long launches = PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC;
	struct attempt *attempt = data;
	int process = (int)syscall(SYS_pidfd_open, attempt->pid, 0);

	attempt->result = -errno;
	attempt->tracer = gettid();
	if (process >= 0) {
		/* This fails for a program under a debugger, which delays the wait just as well. */
		ptrace(PTRACE_SEIZE, attempt->pid, NULL, launches);
		attempt->result = lease_from(process, attempt);
		close(process);
	}
	return NULL;
}

int master_lease(pid_t pid, int fd, dev_t card, const uint32_t objects[MASTER_LEASE_OBJECTS])
{
	struct attempt attempt = {.pid = pid, .fd = fd, .card = card, .objects = objects};
	pthread_t thread;
	int error = pthread_create(&thread, NULL, trace, &attempt);

	if (error)
		return -error;
	pthread_join(thread, NULL);

	/* A thread can be joined before it has let go, and until then no other could seize. */
	while (tgkill(getpid(), attempt.tracer, 0) == 0)
		usleep(100);
	return attempt.result;
}
