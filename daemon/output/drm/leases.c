#include "daemon/output/drm/leases.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/un.h>
#include <unistd.h>
#include <xf86drm.h>

#include "common/fd-passing.h"
#include "daemon/log.h"

#define HELPER_TIMEOUT_MS 10000

void leases_remove(struct leases *leases, struct lease *lease)
{
	size_t after = (size_t)(&leases->items[--leases->count] - lease);

	close(lease->fd);
	memmove(lease, lease + 1, after * sizeof *lease);
}

void leases_finish(struct leases *leases)
{
	while (leases->count > 0)
		leases_remove(leases, &leases->items[0]);
}

bool lease_holds(const struct lease *lease, uint32_t object_id)
{
	for (size_t i = 0; object_id && i < LEASE_OBJECTS_MAX; i++)
		if (lease->objects[i] == object_id)
			return true;
	return false;
}

static bool is_of_card(int fd, const struct card *card)
{
	struct stat status;

	return fstat(fd, &status) == 0 && S_ISCHR(status.st_mode) &&
	       status.st_rdev == makedev(DRM_DEVICE_MAJOR, (unsigned)card->number);
}

/* A master's own descriptor lists every object. Held here, it would outlive its program. */
static bool read_objects(const struct card *card, struct lease *lease)
{
	drmModeObjectListRes *list = drmModeGetLease(lease->fd);

	for (uint32_t i = 0; list && list->count <= LEASE_OBJECTS_MAX && i < list->count; i++) {
		const struct plane *plane = planes_find(&card->planes, list->objects[i]);

		lease->objects[i] = list->objects[i];
		if (plane && (plane->type == DRM_PLANE_TYPE_OVERLAY ||
			      (plane->type == DRM_PLANE_TYPE_PRIMARY && !lease->plane_id))) {
			lease->plane_id = plane->id;
			lease->is_whole_screen = plane->type == DRM_PLANE_TYPE_PRIMARY;
		}
	}
	drmFree(list);
	return lease->plane_id != 0;
}

int leases_add(struct leases *leases, const struct card *card, int fd, enum authority authority,
	       bool whole_screen)
{
	struct lease lease = {.fd = fd, .authority = authority, .serial = ++leases->last_serial};

	if (!card || !is_of_card(fd, card) || !read_objects(card, &lease) ||
	    lease.is_whole_screen != whole_screen) {
		close(fd);
		return -EINVAL;
	}
	leases_find_awake(leases);
	if (leases->count == LEASES_MAX)
		leases_remove(leases, &leases->items[0]);
	leases->items[leases->count++] = lease;
	return 0;
}

/* Neither a sleeping lease nor a dead one is master, but only the dead have lost their objects. */
static bool is_dead(const struct lease *lease)
{
	drmModePlane *plane = drmModeGetPlane(lease->fd, lease->plane_id);
	bool dead = !plane;

	drmModeFreePlane(plane);
	return dead;
}

struct lease *leases_find_awake(struct leases *leases)
{
	for (size_t i = leases->count; i-- > 0;)
		if (is_dead(&leases->items[i]))
			leases_remove(leases, &leases->items[i]);
	for (size_t i = leases->count; i-- > 0;)
		if (drmIsMaster(leases->items[i].fd))
			return &leases->items[i];
	return NULL;
}

static int receive(int connection)
{
	struct lease_reply reply;
	int lease = -1;
	ssize_t length = receive_with_fd(connection, &reply, sizeof reply, &lease);

	if (length < 0)
		return -errno;
	if (lease < 0)
		return length == sizeof reply && reply.error < 0 ? reply.error : -EPROTO;
	return lease;
}

static int converse(int connection, const struct lease_request *request, int cancel)
{
	static const struct sockaddr_un address = {AF_UNIX, LEASE_SOCKET};
	struct pollfd sources[] = {{connection, POLLIN, 0}, {cancel, POLLIN, 0}};

	if (connect(connection, (const struct sockaddr *)&address, sizeof address) < 0)
		return errno == ENOENT || errno == ECONNREFUSED ? -ENOTCONN : -errno;
	if (send(connection, request, sizeof *request, MSG_NOSIGNAL) < 0 ||
	    poll(sources, 2, HELPER_TIMEOUT_MS) < 0)
		return -errno;
	return sources[0].revents ? receive(connection) : -ETIMEDOUT;
}

int leases_ask_helper(struct leases *leases, const struct card *card,
		      const struct lease_request *request, int cancel)
{
	int connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	if (connection < 0)
		return -errno;
	int lease = converse(connection, request, cancel);
	close(connection);
	if (lease >= 0)
		return leases_add(leases, card, lease, AUTHORITY_LEASED,
				  planes_find(&card->planes, request->plane)->type ==
					  DRM_PLANE_TYPE_PRIMARY);
	/* A program that ends while the helper starts is nobody's fault. */
	if (lease != -ENOTCONN && lease != -ESRCH)
		log_warning("display: ooze-lease gave no lease: %s", strerror(-lease));
	return lease;
}
