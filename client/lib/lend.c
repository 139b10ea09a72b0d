/* ooze_lend_display(): the lease is made here, by plain ioctl, so the daemon needs no privilege. */
#include "client/lib/lend.h"

#include <drm.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "client/lib/internal.h"

static uint32_t read_id(const struct ooze_fields *fields, const char *key)
{
	double id = ooze_fields_number(fields, key, 0);

	return id >= 0 && id <= UINT32_MAX ? (uint32_t)id : 0;
}

/* Returns the lease, or a negative errno. */
static int create_lease(int card_fd, const struct lease_request *wanted)
{
	const uint32_t objects[] = {wanted->connector, wanted->crtc, wanted->plane};
	struct drm_mode_create_lease request = {
		.object_ids = (uintptr_t)objects,
		.object_count = sizeof objects / sizeof *objects,
		.flags = O_CLOEXEC,
	};

	while (ioctl(card_fd, DRM_IOCTL_MODE_CREATE_LEASE, &request) < 0)
		if (errno != EINTR && errno != EAGAIN)
			return -errno;
	return (int)request.fd;
}

static int explain(struct ooze *ooze, int error)
{
	if (error == -EACCES)
		return problem_set(&ooze->problem, error, "the caller is not DRM master");
	if (error == -EBUSY)
		return problem_set(&ooze->problem, error, "the screen is leased to someone else");
	return problem_set(&ooze->problem, -EINVAL, "the kernel made no lease: %s",
			   strerror(-error));
}

int lend_ask(struct ooze *ooze, struct lease_request *wanted)
{
	int result = ooze_request_with_fd(ooze, request_table[REQUEST_DISPLAY_OBJECTS].name, -1);
	if (result < 0)
		return result;

	const struct ooze_fields *fields = ooze_message_fields(ooze_reply(ooze));
	*wanted = (struct lease_request){
		.card = read_id(fields, "card"),
		.connector = read_id(fields, "connector"),
		.crtc = read_id(fields, "crtc"),
		.plane = read_id(fields, "plane"),
	};
	return ooze_fields_flag(fields, "leased");
}

int lend_give(struct ooze *ooze, int lease)
{
	int result = ooze_request_with_fd(ooze, request_table[REQUEST_DISPLAY_LEND].name, lease);

	close(lease);
	return result < 0 ? result : 0;
}

int ooze_lend_display(struct ooze *ooze, int card_fd)
{
	struct lease_request wanted = {0};
	struct stat card;

	if (!ooze)
		return -EINVAL;
	if (fstat(card_fd, &card) < 0 || !S_ISCHR(card.st_mode) ||
	    major(card.st_rdev) != DRM_DEVICE_MAJOR)
		return problem_set(&ooze->problem, -EINVAL, "descriptor %d is not a DRM card",
				   card_fd);

	int leased = lend_ask(ooze, &wanted);
	if (leased < 0)
		return leased;
	if (wanted.card != minor(card.st_rdev))
		return problem_set(&ooze->problem, -ENOENT,
				   "the daemon draws on card%u, not card%u", wanted.card,
				   minor(card.st_rdev));
	if (leased)
		return 0;

	int lease = create_lease(card_fd, &wanted);
	return lease < 0 ? explain(ooze, lease) : lend_give(ooze, lease);
}
