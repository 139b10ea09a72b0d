#include "common/fd-passing.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

union control {
	struct cmsghdr header;
	char space[CMSG_SPACE(sizeof(int))];
};

ssize_t send_with_fd(int socket, const void *bytes, size_t size, int fd)
{
	if (fd < 0)
		return send(socket, bytes, size, MSG_NOSIGNAL | MSG_DONTWAIT);

	union control control = {.space = {0}};
	struct msghdr message = {
		.msg_iov = &(struct iovec){(void *)bytes, size},
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof(control),
	};
	control.header.cmsg_len = CMSG_LEN(sizeof(fd));
	control.header.cmsg_level = SOL_SOCKET;
	control.header.cmsg_type = SCM_RIGHTS;
	memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
	return sendmsg(socket, &message, MSG_NOSIGNAL | MSG_DONTWAIT);
}

ssize_t receive_with_fd(int socket, void *bytes, size_t size, int *fd)
{
	union control control;
	struct msghdr message = {
		.msg_iov = &(struct iovec){bytes, size},
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen =
			CMSG_LEN(sizeof(*fd)), /* the kernel closes those that do not fit */
	};
	ssize_t length = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);

	if (length < 0 || !CMSG_FIRSTHDR(&message) || control.header.cmsg_type != SCM_RIGHTS)
		return length;
	if (*fd >= 0)
		close(*fd);
	memcpy(fd, CMSG_DATA(&control.header), sizeof(*fd));
	return length;
}
