#include "daemon/input/mirror.h"

#include <fcntl.h>
#include <libevdev/libevdev-uinput.h>
#include <linux/uinput.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "daemon/input/nodes/access.h"
#include "daemon/log.h"
#include "daemon/memory.h"

#define UINPUT_PATH "/dev/uinput"
#define SLOTS 32

struct mirror {
	struct worker_jobs *jobs;
	struct libevdev *description;
	struct libevdev_uinput *device;
	int fd;
	struct problem problem;
	void (*made)(void *data, const struct problem *problem);
	void *data;
	bool making;
	char port[sizeof(MIRROR_PORT) + 64];

	uint32_t fingers; /* a bit for each slot that is down */
	unsigned leader;  /* the slot that ABS_X and ABS_Y follow */
	uint16_t tracking_id;
};

/* With a joystick's or a pen's buttons, programs would no longer take it for a mouse. */
static bool suits_a_mouse(unsigned code)
{
	return code < BTN_JOYSTICK || (code >= KEY_OK && code < BTN_TRIGGER_HAPPY);
}

static void add_axis(struct libevdev *description, unsigned code, int maximum)
{
	libevdev_enable_event_code(description, EV_ABS, code,
				   &(struct input_absinfo){.maximum = maximum});
}

/* The kernel has smoothed the source's values already, so the copy has no fuzz. */
static void copy_axis(struct libevdev *description, unsigned code, const struct libevdev *source,
		      unsigned source_code)
{
	struct input_absinfo axis = *libevdev_get_abs_info(source, source_code);

	axis.fuzz = 0;
	libevdev_enable_event_code(description, EV_ABS, code, &axis);
}

static void describe_pointer(struct libevdev *description, const struct libevdev *source,
			     struct dimensions mode)
{
	libevdev_set_name(description, "ooze pointer");
	libevdev_set_id_bustype(description, BUS_VIRTUAL);
	add_axis(description, ABS_X, mode.width - 1);
	add_axis(description, ABS_Y, mode.height - 1);
	libevdev_enable_event_code(description, EV_REL, REL_WHEEL, NULL);
	libevdev_enable_event_code(description, EV_REL, REL_HWHEEL, NULL);
	for (unsigned code = 1; code < KEY_MAX; code++)
		if ((code >= BTN_LEFT && code <= BTN_MIDDLE) ||
		    (suits_a_mouse(code) && libevdev_has_event_code(source, EV_KEY, code)))
			libevdev_enable_event_code(description, EV_KEY, code, NULL);
}

/* Compositors and udev's rules find a panel by its name and IDs, and then treat the copy alike. */
static void describe_copy(struct libevdev *description, const struct libevdev *source, bool touch)
{
	bool multiple = touch && libevdev_has_event_code(source, EV_ABS, ABS_MT_POSITION_X) &&
			libevdev_has_event_code(source, EV_ABS, ABS_MT_POSITION_Y);

	libevdev_set_name(description, libevdev_get_name(source));
	libevdev_set_id_bustype(description, libevdev_get_id_bustype(source));
	libevdev_set_id_vendor(description, libevdev_get_id_vendor(source));
	libevdev_set_id_product(description, libevdev_get_id_product(source));
	libevdev_set_id_version(description, libevdev_get_id_version(source));
	for (unsigned axis = 0; axis < 2; axis++) {
		unsigned from = (multiple ? ABS_MT_POSITION_X : ABS_X) + axis;

		copy_axis(description, ABS_X + axis, source, from);
		if (touch)
			copy_axis(description, ABS_MT_POSITION_X + axis, source, from);
	}
	for (unsigned code = 1; code < KEY_MAX; code++)
		if (libevdev_has_event_code(source, EV_KEY, code))
			libevdev_enable_event_code(description, EV_KEY, code, NULL);
	for (unsigned code = REL_HWHEEL; code <= REL_WHEEL; code += REL_WHEEL - REL_HWHEEL)
		if (libevdev_has_event_code(source, EV_REL, code))
			libevdev_enable_event_code(description, EV_REL, code, NULL);
	if (!touch)
		return;
	libevdev_enable_property(description, INPUT_PROP_DIRECT);
	libevdev_enable_event_code(description, EV_KEY, BTN_TOUCH, NULL);
	add_axis(description, ABS_MT_SLOT, SLOTS - 1);
	add_axis(description, ABS_MT_TRACKING_ID, UINT16_MAX);
}

static void make_now(void *data)
{
	struct mirror *mirror = data;
	int error;

	mirror->fd = open(UINPUT_PATH, O_RDWR | O_CLOEXEC);
	if (mirror->fd < 0 || ioctl(mirror->fd, UI_SET_PHYS, mirror->port) < 0)
		error = -errno;
	else
		error = libevdev_uinput_create_from_device(mirror->description, mirror->fd,
							   &mirror->device);
	if (error == -ENOENT || error == -ENODEV)
		problem_set(&mirror->problem, -ENOENT,
			    "there is no uinput; type: sudo modprobe uinput && oozectl reload");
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

struct mirror *mirror_create(const struct node *source, enum mirror_kind kind,
			     struct dimensions mode,
			     void (*made)(void *data, const struct problem *problem), void *data)
{
	struct mirror *mirror = memory_new(sizeof(*mirror));

	mirror->jobs = source->jobs;
	mirror->description = memory_check(libevdev_new());
	if (kind == MIRROR_POINTER)
		describe_pointer(mirror->description, source->events, mode);
	else
		describe_copy(mirror->description, source->events, kind == MIRROR_TOUCH);
	if (libevdev_has_event_type(source->events, EV_REP))
		libevdev_enable_event_type(mirror->description, EV_REP);
	snprintf(mirror->port, sizeof(mirror->port), MIRROR_PORT "%s",
		 kind == MIRROR_POINTER ? "" : strrchr(source->identity.node, '/'));
	mirror->made = made;
	mirror->data = data;
	mirror->making = true;
	worker_jobs_add(mirror->jobs, make_now, on_made, mirror);
	return mirror;
}

void mirror_destroy(struct mirror *mirror)
{
	if (mirror && mirror->making)
		mirror->made = NULL;
	else if (mirror)
		worker_jobs_add(mirror->jobs, destroy_now, NULL, mirror);
}

int mirror_fd(const struct mirror *mirror)
{
	return mirror->fd;
}

bool mirror_has_node(const struct mirror *mirror, const char *syspath)
{
	const char *own = libevdev_uinput_get_syspath(mirror->device);

	return own && strncmp(own, syspath, strlen(own)) == 0 && syspath[strlen(own)] == '/';
}

/* EINVAL says that the watchdog has destroyed the device, and we shall hear of that. */
static void write_frame(struct mirror *mirror, const struct input_event *events, size_t size)
{
	if (write(mirror->fd, events, size) < 0 && errno != EINVAL)
		log_warning("kernel: cannot write to uinput: %s", strerror(errno));
}

static int value_at(const struct mirror *mirror, unsigned code, double share)
{
	const struct input_absinfo *axis = libevdev_get_abs_info(mirror->description, code);
	double span = (double)axis->maximum - axis->minimum;

	/* Without the nudge, rounding could put a whole value in the step before it. */
	return (int)(axis->minimum + floor(fmin(fmax(share * (span + 1) + 1e-6, 0), span)));
}

/*
 * SDL 2 takes an axis that is missing from a frame for 0, and a frame of 0,0 for no motion. The
 * kernel drops a value that has not changed, so each axis is first given a different one.
 */
void mirror_point(struct mirror *mirror, struct position position)
{
	int column = value_at(mirror, ABS_X, position.x);
	int row = value_at(mirror, ABS_Y, position.y);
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

void mirror_touch(struct mirror *mirror, unsigned slot, const struct position *position)
{
	struct input_event frame[8];
	size_t count = 0;
	uint32_t bit = UINT32_C(1) << slot;

#define ADD(kind, which, amount)                                                                   \
	frame[count++] = (struct input_event){.type = (kind), .code = (which), .value = (amount)}

	ADD(EV_ABS, ABS_MT_SLOT, (int)slot);
	if (!position)
		ADD(EV_ABS, ABS_MT_TRACKING_ID, -1);
	else if (!(mirror->fingers & bit))
		ADD(EV_ABS, ABS_MT_TRACKING_ID, mirror->tracking_id++);
	if (!(mirror->fingers >> mirror->leader & 1))
		mirror->leader = slot;
	mirror->fingers = position ? mirror->fingers | bit : mirror->fingers & ~bit;
	for (uint16_t axis = 0; position && axis < 2; axis++) {
		int value = value_at(mirror, ABS_X + axis, axis ? position->y : position->x);

		ADD(EV_ABS, ABS_MT_POSITION_X + axis, value);
		if (slot == mirror->leader)
			ADD(EV_ABS, ABS_X + axis, value);
	}
	ADD(EV_KEY, BTN_TOUCH, mirror->fingers != 0);
	ADD(EV_SYN, SYN_REPORT, 0);
#undef ADD
	write_frame(mirror, frame, count * sizeof(*frame));
}

void mirror_send(struct mirror *mirror, unsigned type, unsigned code, int value)
{
	const struct input_event frame[] = {
		{.type = (uint16_t)type, .code = (uint16_t)code, .value = value},
		{.type = EV_SYN, .code = SYN_REPORT},
	};

	write_frame(mirror, frame, sizeof(frame));
}
