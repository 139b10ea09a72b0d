#include "daemon/input/pointing.h"

#include <fcntl.h>
#include <libinput.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/input/actions.h"
#include "daemon/input/changes.h"
#include "daemon/input/nodes/node.h"
#include "daemon/input/nodes/watch.h"
#include "daemon/log.h"
#include "daemon/memory.h"

#define DEGREES_PER_CLICK 15

struct pointing {
	struct input *input;
	struct libinput *libinput;
	struct watch *watch;
	int offered_fd; /* of the device that is being added */
};

static void take_scroll(struct device *device, struct libinput_event_pointer *event,
			enum libinput_pointer_axis axis)
{
	if (!libinput_event_pointer_has_axis(event, axis))
		return;

	double clicks =
		libinput_event_pointer_get_axis_source(event) == LIBINPUT_POINTER_AXIS_SOURCE_WHEEL
			? libinput_event_pointer_get_axis_value_discrete(event, axis)
			: libinput_event_pointer_get_axis_value(event, axis) / DEGREES_PER_CLICK;
	if (axis == LIBINPUT_POINTER_AXIS_SCROLL_VERTICAL)
		actions_scroll(device, REL_WHEEL, -clicks);
	else
		actions_scroll(device, REL_HWHEEL, clicks);
}

static void take_motion(struct device *device, struct libinput_event_pointer *event)
{
	actions_move(device, (struct position){libinput_event_pointer_get_dx(event),
					       libinput_event_pointer_get_dy(event)});
}

static void take_aim(struct device *device, struct libinput_event_pointer *event)
{
	actions_aim(device,
		    (struct position){libinput_event_pointer_get_absolute_x_transformed(event, 1),
				      libinput_event_pointer_get_absolute_y_transformed(event, 1)});
}

static void take_button(struct device *device, struct libinput_event_pointer *event)
{
	actions_key(device, libinput_event_pointer_get_button(event),
		    libinput_event_pointer_get_button_state(event) == LIBINPUT_BUTTON_STATE_PRESSED,
		    (int64_t)libinput_event_pointer_get_time_usec(event));
}

static void take_key(struct device *device, struct libinput_event_keyboard *event)
{
	actions_key(device, libinput_event_keyboard_get_key(event),
		    libinput_event_keyboard_get_key_state(event) == LIBINPUT_KEY_STATE_PRESSED,
		    (int64_t)libinput_event_keyboard_get_time_usec(event));
}

/* A panel that senses one finger has the slot -1. */
static unsigned slot_of(struct libinput_event_touch *event)
{
	int slot = libinput_event_touch_get_slot(event);

	return slot < 0 ? 0 : (unsigned)slot;
}

static void take_touch(struct device *device, struct libinput_event_touch *event)
{
	actions_touch(device, slot_of(event), libinput_event_touch_get_seat_slot(event),
		      (struct position){libinput_event_touch_get_x_transformed(event, 1),
					libinput_event_touch_get_y_transformed(event, 1)});
}

static void take_pen(struct device *device, struct libinput_event_tablet_tool *event)
{
	actions_aim(device,
		    (struct position){libinput_event_tablet_tool_get_x_transformed(event, 1),
				      libinput_event_tablet_tool_get_y_transformed(event, 1)});
}

static void take_pen_tip(struct device *device, struct libinput_event_tablet_tool *event)
{
	take_pen(device, event);
	actions_key(device, BTN_TOUCH,
		    libinput_event_tablet_tool_get_tip_state(event) ==
			    LIBINPUT_TABLET_TOOL_TIP_DOWN,
		    (int64_t)libinput_event_tablet_tool_get_time_usec(event));
}

static void take_event(struct device *device, struct libinput_event *event)
{
	switch (libinput_event_get_type(event)) {
	case LIBINPUT_EVENT_POINTER_MOTION:
		take_motion(device, libinput_event_get_pointer_event(event));
		break;
	case LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE:
		take_aim(device, libinput_event_get_pointer_event(event));
		break;
	case LIBINPUT_EVENT_POINTER_BUTTON:
		take_button(device, libinput_event_get_pointer_event(event));
		break;
	case LIBINPUT_EVENT_POINTER_AXIS:
		take_scroll(device, libinput_event_get_pointer_event(event),
			    LIBINPUT_POINTER_AXIS_SCROLL_VERTICAL);
		take_scroll(device, libinput_event_get_pointer_event(event),
			    LIBINPUT_POINTER_AXIS_SCROLL_HORIZONTAL);
		break;
	case LIBINPUT_EVENT_KEYBOARD_KEY:
		take_key(device, libinput_event_get_keyboard_event(event));
		break;
	case LIBINPUT_EVENT_TOUCH_DOWN:
	case LIBINPUT_EVENT_TOUCH_MOTION:
		take_touch(device, libinput_event_get_touch_event(event));
		break;
	case LIBINPUT_EVENT_TOUCH_UP:
	case LIBINPUT_EVENT_TOUCH_CANCEL:
		actions_lift(device, slot_of(libinput_event_get_touch_event(event)),
			     libinput_event_get_type(event) == LIBINPUT_EVENT_TOUCH_CANCEL);
		break;
	case LIBINPUT_EVENT_TABLET_TOOL_AXIS:
		take_pen(device, libinput_event_get_tablet_tool_event(event));
		break;
	case LIBINPUT_EVENT_TABLET_TOOL_TIP:
		take_pen_tip(device, libinput_event_get_tablet_tool_event(event));
		break;
	default:
		break;
	}
}

static void take_events(struct pointing *pointing)
{
	struct libinput_event *event;

	while ((event = libinput_get_event(pointing->libinput))) {
		struct device *device =
			libinput_device_get_user_data(libinput_event_get_device(event));

		if (device)
			take_event(device, event);
		libinput_event_destroy(event);
	}
	changes_finish(pointing->input);
}

static void on_ready(void *data)
{
	struct pointing *pointing = data;

	libinput_dispatch(pointing->libinput);
	take_events(pointing);
}

/* A copy shares the open file, and its grab. Closing one that is not the last takes no time. */
static int lend_fd(const char *path, int flags, void *data)
{
	const struct pointing *pointing = data;
	int fd = fcntl(pointing->offered_fd, F_DUPFD_CLOEXEC, 0);

	return fd < 0 ? -errno : fd;
}

static void close_fd(int fd, void *data)
{
	close(fd);
}

__attribute__((format(printf, 3, 0))) static void on_log(struct libinput *libinput,
							 enum libinput_log_priority priority,
							 const char *format, va_list arguments)
{
	char line[256];

	vsnprintf(line, sizeof(line), format, arguments);
	/* A few of its complaints name a key. */
	if (!strstr(line, "KEY_"))
		log_info("libinput: %.*s", (int)strcspn(line, "\n"), line);
}

static struct pointing *pointing_create(struct input *input)
{
	static const struct libinput_interface interface = {lend_fd, close_fd};
	struct pointing *pointing = memory_new(sizeof(*pointing));

	pointing->input = input;
	pointing->libinput = libinput_path_create_context(&interface, pointing);
	if (!pointing->libinput) {
		free(pointing);
		return NULL;
	}
	libinput_log_set_handler(pointing->libinput, on_log);
	pointing->watch =
		watch_create(input->loop, libinput_get_fd(pointing->libinput), on_ready, pointing);
	return pointing;
}

void pointing_destroy(struct pointing *pointing)
{
	if (!pointing)
		return;
	watch_destroy(pointing->watch);
	libinput_unref(pointing->libinput);
	free(pointing);
}

bool pointing_add(struct device *device)
{
	static const float unchanged[] = {1, 0, 0, 0, 1, 0};
	struct input *input = device->input;

	if (!input->pointing)
		input->pointing = pointing_create(input);
	if (!input->pointing)
		return false;
	input->pointing->offered_fd = libevdev_get_fd(device->node->events);
	device->pointing =
		libinput_path_add_device(input->pointing->libinput, device->identity.node);
	if (!device->pointing)
		return false;
	libinput_device_ref(device->pointing);
	libinput_device_set_user_data(device->pointing, device);

	/* The policy has udev's matrix. */
	libinput_device_config_calibration_set_matrix(device->pointing, unchanged);
	/* Each of these would hold a button back, to see what follows it. */
	libinput_device_config_middle_emulation_set_enabled(
		device->pointing, LIBINPUT_CONFIG_MIDDLE_EMULATION_DISABLED);
	if (!device->identity.touchpad)
		libinput_device_config_scroll_set_method(device->pointing,
							 LIBINPUT_CONFIG_SCROLL_NO_SCROLL);
	return true;
}

void pointing_configure(struct device *device)
{
	libinput_device_config_accel_set_profile(
		device->pointing, device->policy.flat ? LIBINPUT_CONFIG_ACCEL_PROFILE_FLAT
						      : LIBINPUT_CONFIG_ACCEL_PROFILE_ADAPTIVE);
	libinput_device_config_accel_set_speed(device->pointing, device->policy.speed);
}

bool pointing_is_touch(const struct device *device)
{
	return libinput_device_has_capability(device->pointing, LIBINPUT_DEVICE_CAP_TOUCH);
}

void pointing_remove(struct device *device)
{
	if (!device->pointing)
		return;
	libinput_device_set_user_data(device->pointing, NULL);
	libinput_path_remove_device(device->pointing);
	libinput_device_unref(device->pointing);
	device->pointing = NULL;
	/* Its last events keep it in memory. */
	take_events(device->input->pointing);
}
