#include "daemon/input/nodes/grab.h"

#include <errno.h>
#include <limits.h>
#include <linux/input.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/clock.h"

#define SLOTS_MAX 64
#define TRIES_MAX 3
#define RELEASE_WAIT_NS (500 * NS_PER_MS)
#define RELEASE_POLL_NS (2 * NS_PER_MS)
#define LONG_BITS (sizeof(long) * CHAR_BIT)

/* A bit for each code of one type, as the kernel lays them out. */
struct codes {
	unsigned long words[KEY_CNT / LONG_BITS];
};

/* One axis of each finger, as EVIOCGMTSLOTS gives it. */
struct slots {
	uint32_t code;
	int32_t values[SLOTS_MAX];
};

/* What is down. */
struct held {
	struct codes keys;
	struct slots fingers; /* tracking IDs, or -1 */
	int slot_count;
	int slot;          /* the current one */
	struct codes axes; /* the sticks that are off centre */
	struct input_absinfo sticks[ABS_MISC];
	bool any;
};

struct writer {
	int fd;
	size_t count;
	struct input_event events[4 * SLOTS_MAX];
};

static bool codes_have(const struct codes *codes, unsigned code)
{
	return codes->words[code / LONG_BITS] >> code % LONG_BITS & 1;
}

static void codes_add(struct codes *codes, unsigned code)
{
	codes->words[code / LONG_BITS] |= 1UL << code % LONG_BITS;
}

static struct codes read_axes(int control)
{
	struct codes axes = {0};

	ioctl(control, EVIOCGBIT(EV_ABS, sizeof(axes)), &axes);
	return axes;
}

static struct input_absinfo read_axis(int control, unsigned code)
{
	struct input_absinfo axis = {0};

	ioctl(control, EVIOCGABS(code), &axis);
	return axis;
}

static int middle_of(const struct input_absinfo *axis)
{
	return (int)(((int64_t)axis->minimum + axis->maximum) / 2);
}

/* A hat, or a stick made of switches: its smallest step is a whole move. */
static bool is_digital(const struct input_absinfo *axis)
{
	return (int64_t)axis->maximum - axis->minimum <= 2;
}

/* Other axes are left: they may be pedals or triggers, which do not rest in the middle. */
static void read_sticks(int control, struct held *held)
{
	struct codes axes = read_axes(control);

	for (unsigned code = 0; code < ABS_MISC; code++) {
		struct input_absinfo axis = read_axis(control, code);

		if (!codes_have(&axes, code) || (code > ABS_Y && !is_digital(&axis)) ||
		    axis.value == middle_of(&axis))
			continue;
		codes_add(&held->axes, code);
		held->sticks[code] = axis;
		held->any = true;
	}
}

static struct held read_held(int control)
{
	struct held held = {.fingers.code = ABS_MT_TRACKING_ID};

	ioctl(control, EVIOCGKEY(sizeof(held.keys)), &held.keys);
	held.any = memcmp(&held.keys, &(struct codes){0}, sizeof(held.keys)) != 0;
	if (ioctl(control, EVIOCGMTSLOTS(sizeof(held.fingers)), &held.fingers) == 0) {
		struct input_absinfo slot = read_axis(control, ABS_MT_SLOT);

		held.slot_count = MIN(slot.maximum + 1, SLOTS_MAX);
		held.slot = slot.value;
	}
	for (int slot = 0; slot < held.slot_count; slot++)
		held.any |= held.fingers.values[slot] >= 0;
	return held;
}

/* It fails only if the device is gone, and then nobody is left to mislead. */
static void flush(struct writer *writer)
{
	ssize_t ignored =
		write(writer->fd, writer->events, writer->count * sizeof(*writer->events));

	(void)ignored;
	writer->count = 0;
}

static void add(struct writer *writer, unsigned type, unsigned code, int value)
{
	if (writer->count == sizeof(writer->events) / sizeof(*writer->events))
		flush(writer);
	writer->events[writer->count++] = (struct input_event){
		.type = (uint16_t)type,
		.code = (uint16_t)code,
		.value = value,
	};
}

static void write_held(int control, const struct held *held, bool down)
{
	struct writer writer = {.fd = control};

	if (!held->any)
		return;
	for (int slot = 0; slot < held->slot_count; slot++) {
		if (held->fingers.values[slot] < 0)
			continue;
		add(&writer, EV_ABS, ABS_MT_SLOT, slot);
		add(&writer, EV_ABS, ABS_MT_TRACKING_ID, down ? held->fingers.values[slot] : -1);
	}
	add(&writer, EV_ABS, ABS_MT_SLOT, held->slot);
	for (unsigned code = 0; code < KEY_CNT; code++)
		if (codes_have(&held->keys, code))
			add(&writer, EV_KEY, code, down);
	for (unsigned code = 0; code < ABS_MISC; code++)
		if (codes_have(&held->axes, code))
			add(&writer, EV_ABS, code,
			    down ? held->sticks[code].value : middle_of(&held->sticks[code]));
	add(&writer, EV_SYN, SYN_REPORT, 0);
	flush(&writer);
}

/* Has the kernel leave these codes, and no others of their type, out of our own queue. */
static void hide_codes(int events, unsigned type, struct codes codes)
{
	for (size_t i = 0; i < KEY_CNT / LONG_BITS; i++)
		codes.words[i] = ~codes.words[i];
	ioctl(events, EVIOCSMASK, &(struct input_mask){type, sizeof(codes), (uintptr_t)&codes});
}

static void hide_held(int events, int sticks, const struct held *held)
{
	struct codes axes = held->axes;

	if (held->any)
		codes_add(&axes, ABS_MT_TRACKING_ID);
	hide_codes(events, EV_KEY, held->keys);
	hide_codes(sticks < 0 ? events : sticks, EV_ABS, axes);
}

/*
 * What was released for the others is pressed again once they cannot see it, or the kernel would
 * drop the real release. We see neither: a coin switch that is closed just then counts once.
 * Nothing is written on a mere guess, since it would go to any other program that has the grab.
 */
int grab_take(int events, int control, int sticks, bool something_is_down)
{
	something_is_down |= poll(&(struct pollfd){.fd = events, .events = POLLIN}, 1, 0) > 0;
	for (int tries = 1;; tries++) {
		struct held held = {0};

		if (something_is_down || tries > 1)
			held = read_held(control);
		if (sticks >= 0)
			read_sticks(control, &held);
		hide_held(events, sticks, &held);
		write_held(control, &held, false);

		int error = ioctl(events, EVIOCGRAB, 1) < 0 ? -errno : 0;
		bool missed = !error && read_held(control).any;

		write_held(control, &held, true);
		hide_held(events, sticks, &(struct held){0});
		if (!missed || tries == TRIES_MAX)
			return error;
		ioctl(events, EVIOCGRAB, 0);
	}
}

/* The nearest value that the kernel takes for a change. */
static int nudge(const struct input_absinfo *axis, int value)
{
	int step = 2 * axis->fuzz + 1;

	return value > middle_of(axis) ? value - step : value + step;
}

static void resend_axes(struct writer *writer)
{
	struct codes axes = read_axes(writer->fd);

	for (unsigned code = 0; code < ABS_MISC; code++) {
		struct input_absinfo axis = read_axis(writer->fd, code);

		if (!codes_have(&axes, code) ||
		    (is_digital(&axis) && axis.value == middle_of(&axis)))
			continue;
		add(writer, EV_ABS, code, nudge(&axis, axis.value));
		add(writer, EV_ABS, code, axis.value);
	}
}

/* The kernel names a slot only when it changes, so the current one comes last. */
static void resend_slots(struct writer *writer, const struct held *held)
{
	struct slots places[] = {{.code = ABS_MT_POSITION_X}, {.code = ABS_MT_POSITION_Y}};
	struct input_absinfo axes[2];

	for (size_t i = 0; i < 2; i++) {
		axes[i] = read_axis(writer->fd, places[i].code);
		ioctl(writer->fd, EVIOCGMTSLOTS(sizeof(places[i])), &places[i]);
	}
	for (int step = 1; step <= held->slot_count; step++) {
		int slot = (held->slot + step) % held->slot_count;

		add(writer, EV_ABS, ABS_MT_SLOT, slot);
		for (size_t i = 0; i < 2; i++)
			add(writer, EV_ABS, places[i].code,
			    nudge(&axes[i], places[i].values[slot]));
	}
}

/*
 * The kernel drops a value that has not changed, so a program that missed a change would keep the
 * old one. Every axis is therefore sent again. Sticks get a frame of their own. Positions are left
 * without a SYN_REPORT: they arrive with the device's next frame, and move nothing by themselves.
 */
void grab_give_back(int events, int control, bool has_sticks)
{
	int64_t deadline_ns = clock_now_ns() + RELEASE_WAIT_NS;
	struct writer writer = {.fd = control};
	struct held held;

	while ((held = read_held(control)).any && clock_now_ns() < deadline_ns)
		clock_sleep_until(clock_now_ns() + RELEASE_POLL_NS);
	if (!has_sticks) {
		resend_axes(&writer);
		resend_slots(&writer, &held);
		flush(&writer);
	}
	ioctl(events, EVIOCGRAB, 0);
	if (has_sticks) {
		resend_axes(&writer);
		add(&writer, EV_SYN, SYN_REPORT, 0);
		flush(&writer);
	}
}
