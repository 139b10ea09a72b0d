/* ooze_lend_display(): the lease is made here, by plain ioctl, so the daemon needs no privilege. */
#include "client/lib/lend.h"

#include <drm.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "client/lib/internal.h"
#include "common/array.h"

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
		.object_count = ARRAY_LENGTH(objects),
		.flags = O_CLOEXEC,
	};

	while (ioctl(card_fd, DRM_IOCTL_MODE_CREATE_LEASE, &request) < 0) {
		/* For a master with no universal planes, the kernel adds the primary plane itself.
		 */
		if (errno == ENOSPC && request.object_count == ARRAY_LENGTH(objects))
			request.object_count--;
		else if (errno != EINTR && errno != EAGAIN)
			return -errno;
	}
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

static int send_request(struct ooze *ooze, enum request_id id, const char *screen, int fd)
{
	char line[64 + LIMIT_NAME_BYTES];

	snprintf(line, sizeof(line), "%s%s%s", request_table[id].name, *screen ? " screen=" : "",
		 screen);
	return ooze_request_with_fd(ooze, line, fd);
}

struct screen_names lend_list_screens(struct ooze *ooze)
{
	struct screen_names names = {.count = 1};

	if (ooze_request_with_fd(ooze, request_table[REQUEST_SCREEN_LIST].name, -1) < 0)
		return names;
	for (const struct ooze_fields *item;
	     names.count < ARRAY_LENGTH(names.items) &&
	     (item = ooze_message_item(ooze_reply(ooze), names.count));)
		snprintf(names.items[names.count++], sizeof(*names.items), "%s",
			 ooze_fields_text(item, "name") ?: "");
	return names;
}

int lend_ask(struct ooze *ooze, const char *screen, struct lease_request *wanted)
{
	int result = send_request(ooze, REQUEST_DISPLAY_OBJECTS, screen, -1);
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

int lend_give(struct ooze *ooze, const char *screen, int lease)
{
	int result = send_request(ooze, REQUEST_DISPLAY_LEND, screen, lease);

	close(lease);
	return result < 0 ? result : 0;
}

static int lend_screen(struct ooze *ooze, const char *screen, int card_fd, unsigned card)
{
	struct lease_request wanted = {0};
	int leased = lend_ask(ooze, screen, &wanted);

	if (leased < 0)
		return leased;
	if (wanted.card != card)
		return problem_set(&ooze->problem, -ENOENT,
				   "the daemon draws on card%u, not card%u", wanted.card, card);
	if (leased)
		return 0;

	int lease = create_lease(card_fd, &wanted);
	return lease < 0 ? explain(ooze, lease) : lend_give(ooze, screen, lease);
}

int ooze_lend_display(struct ooze *ooze, int card_fd)
{
	struct stat card;
	bool lent = false;

	if (!ooze)
		return -EINVAL;
	if (fstat(card_fd, &card) < 0 || !S_ISCHR(card.st_mode) ||
	    major(card.st_rdev) != DRM_DEVICE_MAJOR)
		return problem_set(&ooze->problem, -EINVAL, "descriptor %d is not a DRM card",
				   card_fd);

	int error = lend_screen(ooze, "", card_fd, minor(card.st_rdev));
	struct problem problem = ooze->problem;
	struct screen_names names = lend_list_screens(ooze);

	for (size_t i = 1; i < names.count; i++)
		lent |= lend_screen(ooze, names.items[i], card_fd, minor(card.st_rdev)) == 0;
	/* The result is the main screen's, unless this card has a plane only for another. */
	ooze->problem = problem;
	return error == -ENOENT && lent ? 0 : error;
}
