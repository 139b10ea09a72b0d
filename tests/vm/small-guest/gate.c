/*
 * Preloaded into oozed in the small guest, which is saved while the daemon waits here: loaded, but
 * not yet in main(). Told to go on, this mounts the daemon's disk, and joins its socket to a port.
 */
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static int port;

static void require(int succeeded, const char *what)
{
	if (succeeded)
		return;
	perror(what);
	exit(EXIT_FAILURE);
}

static void *relay(void *unused)
{
	struct sockaddr_un address = {AF_UNIX, "sock"};
	int daemon = socket(AF_UNIX, SOCK_STREAM, 0);
	struct pollfd ends[] = {{port, POLLIN, 0}, {daemon, POLLIN, 0}};
	char bytes[4096];

	while (connect(daemon, (struct sockaddr *)&address, sizeof(address)) < 0)
		usleep(5000);
	while (poll(ends, 2, -1) > 0) {
		int from = ends[0].revents ? 0 : 1;
		ssize_t size = read(ends[from].fd, bytes, sizeof(bytes));

		require(size > 0 && write(ends[!from].fd, bytes, (size_t)size) == size, "relay");
	}
	return unused;
}

__attribute__((constructor)) static void wait_at_gate(void)
{
	const char *port_path = getenv("PORT");
	pthread_t thread;
	char byte;

	port = port_path ? open(port_path, O_RDWR) : -1;
	require(port >= 0 && write(port, "\n", 1) == 1, "the port");
	while (read(port, &byte, 1) != 1)
		usleep(5000);
	require(mount(getenv("DISK"), "disk", "ext4", 0, NULL) == 0, "mount");
	require(pthread_create(&thread, NULL, relay, NULL) == 0, "pthread_create");
}
