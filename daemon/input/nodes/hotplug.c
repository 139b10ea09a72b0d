#include "daemon/input/nodes/hotplug.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/input/nodes/watch.h"
#include "daemon/log.h"
#include "daemon/memory.h"

struct hotplug {
	struct udev *udev;
	struct udev_monitor *monitor;
	struct watch *watch;
	const struct hotplug_listener *listener;
	void *data;
};

static void announce(struct hotplug *hotplug, struct udev_device *device)
{
	const char *action = udev_device_get_action(device);
	struct identity identity;

	if (action && strcmp(action, "remove") == 0)
		hotplug->listener->lost(hotplug->data, udev_device_get_syspath(device));
	else if (identity_read(&identity, device))
		hotplug->listener->found(hotplug->data, &identity);
	udev_device_unref(device);
}

static void scan(struct hotplug *hotplug)
{
	struct udev_enumerate *all = memory_check(udev_enumerate_new(hotplug->udev));
	struct udev_list_entry *entry;

	udev_enumerate_add_match_subsystem(all, "input");
	udev_enumerate_add_match_sysname(all, "event*");
	udev_enumerate_scan_devices(all);
	udev_list_entry_foreach(entry, udev_enumerate_get_list_entry(all)) {
		struct udev_device *device = udev_device_new_from_syspath(
			hotplug->udev, udev_list_entry_get_name(entry));

		if (device)
			announce(hotplug, device);
	}
	udev_enumerate_unref(all);
}

static void on_announcement(void *data)
{
	struct hotplug *hotplug = data;

	errno = 0;
	struct udev_device *device = udev_monitor_receive_device(hotplug->monitor);
	if (device) {
		announce(hotplug, device);
	} else if (errno == ENOBUFS) {
		hotplug->listener->overrun(hotplug->data);
		scan(hotplug);
	}
}

static void start_monitor(struct hotplug *hotplug, uv_loop_t *loop)
{
	struct udev_monitor *monitor = udev_monitor_new_from_netlink(hotplug->udev, "udev");

	hotplug->monitor = monitor;
	if (!monitor ||
	    udev_monitor_filter_add_match_subsystem_devtype(monitor, "input", NULL) < 0 ||
	    udev_monitor_enable_receiving(monitor) < 0) {
		log_warning(
			"cannot listen to udev: devices that are plugged in later will be missed");
		return;
	}
	hotplug->watch = watch_create(loop, udev_monitor_get_fd(monitor), on_announcement, hotplug);
}

struct hotplug *hotplug_create(uv_loop_t *loop, const struct hotplug_listener *listener, void *data)
{
	struct hotplug *hotplug = memory_new(sizeof(*hotplug));

	hotplug->udev = memory_check(udev_new());
	hotplug->listener = listener;
	hotplug->data = data;
	/* In this order, a device that arrives meanwhile is seen twice and not missed. */
	start_monitor(hotplug, loop);
	scan(hotplug);
	return hotplug;
}

void hotplug_destroy(struct hotplug *hotplug)
{
	watch_destroy(hotplug->watch);
	udev_monitor_unref(hotplug->monitor);
	udev_unref(hotplug->udev);
	free(hotplug);
}
