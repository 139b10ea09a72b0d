#include "daemon/input/mirror.h"

#include <fcntl.h>
#include <libevdev/libevdev-uinput.h>
#include <linux/uinput.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "daemon/input/nodes/access.h"
#include "daemon/log.h"
#include "daemon/memory.h"

#define UINPUT_PATH "/dev/uinput"

struct mirror {
	struct worker_jobs *jobs;
	struct libevdev *description;
	struct libevdev_uinput *device;
	int fd;
	struct problem problem;
	void (*made)(void *data, const struct problem *problem);
	void *data;
	bool making;
};

/* With a joystick's or a pen's buttons, programs would no longer take it for a mouse. */
static bool suits_a_mouse(unsigned code)
{
	return code < BTN_JOYSTICK || (code >= KEY_OK && code < BTN_TRIGGER_HAPPY);
}

static struct libevdev *describe(const struct libevdev *source, struct dimensions mode)
{
	struct libevdev *description = memory_check(libevdev_new());

	libevdev_set_name(description, "ooze pointer");
	libevdev_set_id_bustype(description, BUS_VIRTUAL);
	libevdev_enable_event_code(description, EV_ABS, ABS_X,
				   &(struct input_absinfo){.maximum = mode.width - 1});
	libevdev_enable_event_code(description, EV_ABS, ABS_Y,
				   &(struct input_absinfo){.maximum = mode.height - 1});
	libevdev_enable_event_code(description, EV_REL, REL_WHEEL, NULL);
	libevdev_enable_event_code(description, EV_REL, REL_HWHEEL, NULL);
	for (unsigned code = 1; code < KEY_MAX; code++)
		if ((code >= BTN_LEFT && code <= BTN_MIDDLE) ||
		    (suits_a_mouse(code) && libevdev_has_event_code(source, EV_KEY, code)))
			libevdev_enable_event_code(description, EV_KEY, code, NULL);
	if (libevdev_has_event_type(source, EV_REP))
		libevdev_enable_event_type(description, EV_REP);
	return description;
}

static void make_now(void *data)
{
	struct mirror *mirror = data;
	int error;

	mirror->fd = open(UINPUT_PATH, O_RDWR | O_CLOEXEC);
	if (mirror->fd < 0 || ioctl(mirror->fd, UI_SET_PHYS, MIRROR_PORT) < 0)
		error = -errno;
	else
		error = libevdev_uinput_create_from_device(mirror->description, mirror->fd,
							   &mirror->device);
	if (error == -ENOENT || error == -ENODEV)
		problem_set(&mirror->problem, -ENOENT, "there is no uinput: run 'modprobe uinput'");
	else if (error)
		access_explain(UINPUT_PATH, -error, "ooze-uinput", &mirror->problem);
}

static void destroy_now(void *data)
{
	struct mirror *mirror = data;

	libevdev_uinput_destroy(mirror->device);
	libevdev_free(mirror->description);
	if (mirror->fd >= 0)
		close(mirror->fd);
	free(mirror);
}

static void on_made(void *data)
{
	struct mirror *mirror = data;

	mirror->making = false;
	if (mirror->made)
		mirror->made(mirror->data, mirror->device ? NULL : &mirror->problem);
	else
		mirror_destroy(mirror);
}

struct mirror *mirror_create(struct worker_jobs *jobs, const struct libevdev *source,
			     struct dimensions mode,
			     void (*made)(void *data, const struct problem *problem), void *data)
{
	struct mirror *mirror = memory_new(sizeof(*mirror));

	mirror->jobs = jobs;
	mirror->description = describe(source, mode);
	mirror->made = made;
	mirror->data = data;
	mirror->making = true;
	worker_jobs_add(jobs, make_now, on_made, mirror);
	return mirror;
}

void mirror_destroy(struct mirror *mirror)
{
	if (mirror && mirror->making)
		mirror->made = NULL;
	else if (mirror)
		worker_jobs_add(mirror->jobs, destroy_now, NULL, mirror);
}

static void write_frame(struct mirror *mirror, const struct input_event *events, size_t size)
{
	if (write(mirror->fd, events, size) < 0)
		log_warning("kernel: cannot write to uinput: %s", strerror(errno));
}

/*
 * SDL 2 takes an axis that is missing from a frame for 0, and a frame of 0,0 for no motion. The
 * kernel drops a value that has not changed, so each axis is first given a different one.
 */
void mirror_point(struct mirror *mirror, int column, int row)
{
	int x = column || row ? column : 1;
	const struct input_event frame[] = {
		{.type = EV_ABS, .code = ABS_X, .value = x ^ 1},
		{.type = EV_ABS, .code = ABS_X, .value = x},
		{.type = EV_ABS, .code = ABS_Y, .value = row ^ 1},
		{.type = EV_ABS, .code = ABS_Y, .value = row},
		{.type = EV_SYN, .code = SYN_REPORT},
	};

	write_frame(mirror, frame, sizeof(frame));
}

void mirror_send(struct mirror *mirror, unsigned type, unsigned code, int value)
{
	const struct input_event frame[] = {
		{.type = (uint16_t)type, .code = (uint16_t)code, .value = value},
		{.type = EV_SYN, .code = SYN_REPORT},
	};

	write_frame(mirror, frame, sizeof(frame));
}
