/*
 * Prints what a program gets from the seat's devices through libinput, as they come and go. Each
 * line begins with the device's node. Positions run from 0 to 4096.
 *
 *   added | removed
 *   down SLOT X Y | drag SLOT X Y | up SLOT
 *   move DX DY | aim X Y
 *   key CODE 0|1      also for buttons
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <libinput.h>
#include <libudev.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#define RANGE 4096

static int open_node(const char *path, int flags, void *data)
{
	int fd = open(path, flags);

	return fd < 0 ? -errno : fd;
}

static void close_node(int fd, void *data)
{
	close(fd);
}

static void print_touch(const char *node, const char *word, struct libinput_event_touch *touch)
{
	printf("%s %s %d %.0f %.0f\n", node, word, libinput_event_touch_get_slot(touch),
	       libinput_event_touch_get_x_transformed(touch, RANGE),
	       libinput_event_touch_get_y_transformed(touch, RANGE));
}

static void print_pointer(const char *node, enum libinput_event_type type,
			  struct libinput_event_pointer *pointer)
{
	if (type == LIBINPUT_EVENT_POINTER_MOTION)
		printf("%s move %.0f %.0f\n", node,
		       libinput_event_pointer_get_dx_unaccelerated(pointer),
		       libinput_event_pointer_get_dy_unaccelerated(pointer));
	else if (type == LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE)
		printf("%s aim %.0f %.0f\n", node,
		       libinput_event_pointer_get_absolute_x_transformed(pointer, RANGE),
		       libinput_event_pointer_get_absolute_y_transformed(pointer, RANGE));
	else
		printf("%s key %u %d\n", node, libinput_event_pointer_get_button(pointer),
		       libinput_event_pointer_get_button_state(pointer));
}

static void print_key(const char *node, struct libinput_event_keyboard *key)
{
	printf("%s key %u %d\n", node, libinput_event_keyboard_get_key(key),
	       libinput_event_keyboard_get_key_state(key));
}

static void print_event(struct libinput_event *event)
{
	const char *node = libinput_device_get_sysname(libinput_event_get_device(event));
	enum libinput_event_type type = libinput_event_get_type(event);

	switch (type) {
	case LIBINPUT_EVENT_DEVICE_ADDED:
	case LIBINPUT_EVENT_DEVICE_REMOVED:
		printf("%s %s\n", node, type == LIBINPUT_EVENT_DEVICE_ADDED ? "added" : "removed");
		break;
	case LIBINPUT_EVENT_TOUCH_DOWN:
	case LIBINPUT_EVENT_TOUCH_MOTION:
		print_touch(node, type == LIBINPUT_EVENT_TOUCH_DOWN ? "down" : "drag",
			    libinput_event_get_touch_event(event));
		break;
	case LIBINPUT_EVENT_TOUCH_UP:
	case LIBINPUT_EVENT_TOUCH_CANCEL:
		printf("%s up %d\n", node,
		       libinput_event_touch_get_slot(libinput_event_get_touch_event(event)));
		break;
	case LIBINPUT_EVENT_POINTER_MOTION:
	case LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE:
	case LIBINPUT_EVENT_POINTER_BUTTON:
		print_pointer(node, type, libinput_event_get_pointer_event(event));
		break;
	case LIBINPUT_EVENT_KEYBOARD_KEY:
		print_key(node, libinput_event_get_keyboard_event(event));
		break;
	default:
		break;
	}
}

int main(void)
{
	static const struct libinput_interface interface = {open_node, close_node};
	struct libinput *libinput = libinput_udev_create_context(&interface, NULL, udev_new());

	if (!libinput || libinput_udev_assign_seat(libinput, "seat0") < 0)
		errx(1, "cannot start libinput");
	puts("ready");
	do {
		struct libinput_event *event;

		libinput_dispatch(libinput);
		while ((event = libinput_get_event(libinput))) {
			print_event(event);
			libinput_event_destroy(event);
		}
		fflush(stdout);
	} while (poll(&(struct pollfd){libinput_get_fd(libinput), POLLIN, 0}, 1, -1) > 0);
	return 1;
}
