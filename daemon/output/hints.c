#include "daemon/output/hints.h"

#include <libudev.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "daemon/log.h"

static int listen_to_udev(struct hints *hints)
{
	hints->udev = udev_new();
	hints->monitor = hints->udev ? udev_monitor_new_from_netlink(hints->udev, "udev") : NULL;
	if (!hints->monitor)
		return -1;
	udev_monitor_filter_add_match_subsystem_devtype(hints->monitor, "drm", NULL);
	udev_monitor_filter_add_match_subsystem_devtype(hints->monitor, "graphics", NULL);
	if (udev_monitor_enable_receiving(hints->monitor) < 0)
		return -1;
	return udev_monitor_get_fd(hints->monitor);
}

void hints_init(struct hints *hints)
{
	*hints = (struct hints){.use_fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK), .watch = -1};
	hints->plug_fd = listen_to_udev(hints);
	if (hints->plug_fd < 0)
		log_warning("display: without udev, a new card is noticed only by 'status'");
	if (hints->use_fd < 0)
		log_warning("display: without inotify, the console may not return after a crash");
}

void hints_finish(struct hints *hints)
{
	udev_monitor_unref(hints->monitor);
	udev_unref(hints->udev);
	if (hints->use_fd >= 0)
		close(hints->use_fd);
}

void hints_watch_card(struct hints *hints, const char *path)
{
	int watch = *path ? inotify_add_watch(hints->use_fd, path, IN_OPEN | IN_CLOSE) : -1;

	if (hints->watch >= 0 && hints->watch != watch)
		inotify_rm_watch(hints->use_fd, hints->watch);
	hints->watch = watch;
}

bool hints_read_plugs(struct hints *hints)
{
	struct udev_device *device = udev_monitor_receive_device(hints->monitor);
	/* An event that was lost may have been any. */
	bool matters = !device || !udev_device_get_property_value(device, "LEASE");

	udev_device_unref(device);
	return matters;
}

void hints_read_uses(struct hints *hints)
{
	char unused[4096];

	while (read(hints->use_fd, unused, sizeof unused) > 0)
		continue;
}
