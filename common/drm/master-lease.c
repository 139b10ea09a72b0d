/*
 * While a copy of the master's descriptor is held here, master cannot end: if the program gave the
 * display up just then, the next one would fail to start. So the copy is held for two ioctls, with
 * no waiting between them, and under PTRACE_SEIZE. That does not stop the program. But if it dies,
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

static int lease_from(int process, const struct attempt *attempt)
{
	int copy = (int)syscall(SYS_pidfd_getfd, process, attempt->fd, 0);
	int lease = -ESRCH;
	uint32_t lessee;

	if (copy < 0)
		return errno == EBADF ? -ESRCH : -errno;
	if (is_the_card(copy, attempt->card) && drmIsMaster(copy)) {
		lease = drmModeCreateLease(copy, attempt->objects, MASTER_LEASE_OBJECTS, O_CLOEXEC,
					   &lessee);
		if (lease == -EACCES) /* it has just left its VT */
			lease = -ESRCH;
	}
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
