/*
 * Preloaded into a daemon by disk.py. Each sync is announced on the socket $OOZE_TEST_DISK, as the
 * file's path under /proc, and waits for a byte: 0 lets it succeed, and any other is its errno.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int fsync(int fd)
{
	struct sockaddr_un address = {.sun_family = AF_UNIX};
	int test = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	unsigned char error = EIO;

	snprintf(address.sun_path, sizeof(address.sun_path), "%s", getenv("OOZE_TEST_DISK"));
	if (connect(test, (struct sockaddr *)&address, sizeof(address)) == 0 &&
	    dprintf(test, "/proc/%d/fd/%d", getpid(), fd) > 0)
		while (read(test, &error, 1) < 0 && errno == EINTR)
			;
	close(test);
	errno = error;
	return error ? -1 : 0;
}

int fdatasync(int fildes)
{
	return fsync(fildes);
}
