#include "daemon/output/drm/device-events.h"

#include <libudev.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "daemon/log.h"

static int listen_to_udev(struct device_events *events)
{
	events->udev = udev_new();
	events->monitor = events->udev ? udev_monitor_new_from_netlink(events->udev, "udev") : NULL;
	if (!events->monitor)
		return -1;
	udev_monitor_filter_add_match_subsystem_devtype(events->monitor, "drm", NULL);
	udev_monitor_filter_add_match_subsystem_devtype(events->monitor, "graphics", NULL);
	if (udev_monitor_enable_receiving(events->monitor) < 0)
		return -1;
	return udev_monitor_get_fd(events->monitor);
}

void device_events_init(struct device_events *events)
{
	*events = (struct device_events){.use_fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK),
					 .watch = -1};
	events->plug_fd = listen_to_udev(events);
	if (events->plug_fd < 0)
		log_warning("display: without udev, a new card is noticed only by 'status'");
	if (events->use_fd < 0)
		log_warning("display: without inotify, the console may not return after a crash");
}

void device_events_finish(struct device_events *events)
{
	udev_monitor_unref(events->monitor);
	udev_unref(events->udev);
	if (events->use_fd >= 0)
		close(events->use_fd);
}

void device_events_watch_card(struct device_events *events, const char *path)
{
	int watch = *path ? inotify_add_watch(events->use_fd, path, IN_OPEN | IN_CLOSE) : -1;

	if (events->watch >= 0 && events->watch != watch)
		inotify_rm_watch(events->use_fd, events->watch);
	events->watch = watch;
}

bool device_events_read_plugs(struct device_events *events)
{
	struct udev_device *device = udev_monitor_receive_device(events->monitor);
	/* An event that was lost may have been any. */
	bool matters = !device || !udev_device_get_property_value(device, "LEASE");

	udev_device_unref(device);
	return matters;
}

void device_events_read_uses(struct device_events *events)
{
	char unused[4096];

	while (read(events->use_fd, unused, sizeof unused) > 0)
		continue;
}
