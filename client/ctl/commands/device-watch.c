/*
 * `oozectl device watch` prints the code of each press. It reads the devices itself, with its
 * caller's rights, because the daemon never says which key was pressed.
 */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libevdev/libevdev.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/ctl/command.h"
#include "common/text.h"
#include "protocol/limit.h"

#define FOLDER "/dev/input"
#define DEVICES_MAX 256

struct source {
	struct libevdev *events;
	char node[64];
	ino_t inode;
};

struct watcher {
	const struct context *context;
	struct source sources[DEVICES_MAX];
	struct pollfd polls[DEVICES_MAX + 1]; /* the folder's comes after the sources' */
	size_t count;
	size_t refused;
};

static bool is_open(const struct watcher *watcher, ino_t inode)
{
	for (size_t i = 0; i < watcher->count; i++)
		if (watcher->sources[i].inode == inode)
			return true;
	return false;
}

static void open_source(struct watcher *watcher, const char *node)
{
	struct source *source = &watcher->sources[watcher->count];
	struct stat status;

	if (stat(node, &status) < 0 || is_open(watcher, status.st_ino))
		return;
	int fd = open(node, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0) {
		watcher->refused += errno == EACCES;
	} else if (libevdev_new_from_fd(fd, &source->events) < 0) {
		close(fd);
	} else {
		snprintf(source->node, sizeof(source->node), "%s", node);
		source->inode = status.st_ino;
		watcher->polls[watcher->count++] = (struct pollfd){.fd = fd, .events = POLLIN};
	}
}

static void open_sources(struct watcher *watcher)
{
	glob_t nodes;

	if (glob(FOLDER "/event*", 0, NULL, &nodes) != 0)
		return;
	for (size_t i = 0; i < nodes.gl_pathc && watcher->count < DEVICES_MAX; i++)
		open_source(watcher, nodes.gl_pathv[i]);
	globfree(&nodes);
}

static void close_source(struct watcher *watcher, size_t index)
{
	libevdev_free(watcher->sources[index].events);
	close(watcher->polls[index].fd);
	watcher->count--;
	watcher->sources[index] = watcher->sources[watcher->count];
	watcher->polls[index] = watcher->polls[watcher->count];
}

static int print_press(const struct watcher *watcher, const struct source *source, unsigned code)
{
	const char *known = libevdev_event_code_get_name(EV_KEY, code);
	const char *path = libevdev_get_phys(source->events);
	char number[16];
	char name[256];
	char id[16];
	char port[256];

	snprintf(number, sizeof(number), "%#x", code);
	text_make_printable(name, sizeof(name), libevdev_get_name(source->events));
	snprintf(id, sizeof(id), "%04x:%04x", (unsigned)libevdev_get_id_vendor(source->events),
		 (unsigned)libevdev_get_id_product(source->events));
	text_make_printable(port, sizeof(port), path ? path : "");

	const struct pair pairs[] = {
		{"code", known ? known : number}, {"name", name}, {"id", id}, {"port", port},
		{"node", source->node},
	};
	return print_pairs(watcher->context, pairs, ARRAY_LENGTH(pairs));
}

static int read_source(struct watcher *watcher, size_t index)
{
	const struct source *source = &watcher->sources[index];
	int status = STATUS_DONE;

	while (status == STATUS_DONE) {
		struct input_event event;
		int result = libevdev_next_event(source->events, LIBEVDEV_READ_FLAG_NORMAL, &event);

		if (result < 0 && result != -EAGAIN)
			close_source(watcher, index);
		if (result < 0)
			break;
		if (event.type == EV_KEY && event.value == 1)
			status = print_press(watcher, source, event.code);
	}
	return status;
}

static int wait_and_read(struct watcher *watcher, int folder_fd)
{
	char changes[4096];
	int status = STATUS_DONE;

	watcher->polls[watcher->count] = (struct pollfd){.fd = folder_fd, .events = POLLIN};
	if (poll(watcher->polls, watcher->count + 1, -1) < 0 && errno != EINTR)
		return complain(STATUS_REFUSED, "cannot wait for input: %s", strerror(errno));
	for (size_t i = watcher->count; status == STATUS_DONE && i-- > 0;)
		if (watcher->polls[i].revents)
			status = read_source(watcher, i);
	if (read(folder_fd, changes, sizeof(changes)) > 0)
		open_sources(watcher);
	return status;
}

static int introduce(const struct watcher *watcher)
{
	if (watcher->refused && !watcher->count) {
		next_step_suggest("sudo oozectl device watch", "");
		return complain(STATUS_REFUSED, "no permission to read the devices in " FOLDER
						": use sudo, or join the group 'input'");
	}
	if (watcher->refused)
		complain(0, "no permission to read %zu of the devices: use sudo to see them too",
			 watcher->refused);
	return complain(STATUS_DONE, "watching %zu device%s; press a button, or Ctrl-C to stop",
			watcher->count, watcher->count == 1 ? "" : "s");
}

int command_device_watch(struct context *context, const struct arguments *arguments)
{
	struct watcher watcher = {.context = context};

	/* udev makes a node first, and sets its group afterwards. */
	int folder_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	if (folder_fd < 0 || inotify_add_watch(folder_fd, FOLDER, IN_CREATE | IN_ATTRIB) < 0)
		return complain(errno == ENOENT ? STATUS_NOT_FOUND : STATUS_REFUSED,
				"cannot watch " FOLDER ": %s", strerror(errno));
	open_sources(&watcher);

	int status = introduce(&watcher);
	while (status == STATUS_DONE)
		status = wait_and_read(&watcher, folder_fd);
	while (watcher.count)
		close_source(&watcher, watcher.count - 1);
	close(folder_fd);
	return status;
}
