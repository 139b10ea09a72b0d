#include "client/window/config-watch.h"

#include <err.h>
#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/param.h>
#include <unistd.h>

#include "client/window/wake.h"

#define CHANGES (IN_CLOSE_WRITE | IN_MOVE | IN_CREATE | IN_DELETE)

/* An editor saves in several steps, and between them the file may be missing. */
#define SETTLE_NS (150 * NS_PER_MS)

/* The file itself is watched in case it is a link. It, or the drop-ins' folder, may be new. */
static void add_watches(struct config_watch *watch)
{
	int folder_length = (int)(basename(watch->path) - watch->path);
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%.*s.", folder_length, watch->path);
	watch->parent = inotify_add_watch(watch->fd, path, CHANGES);
	snprintf(path, sizeof(path), "%s.d", watch->path);
	inotify_add_watch(watch->fd, path, CHANGES);
	inotify_add_watch(watch->fd, watch->path, IN_CLOSE_WRITE);
}

void config_watch_init(struct config_watch *watch, const char *path)
{
	*watch = (struct config_watch){.fd = -1, .path = path, .due_ns = NEVER};
	if (!path)
		return;
	watch->fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
	if (watch->fd < 0)
		warn("cannot watch %s; after a change, type 'oozectl reload'", path);
	else
		add_watches(watch);
}

void config_watch_finish(struct config_watch *watch)
{
	if (watch->fd >= 0)
		close(watch->fd);
}

/* An editor's own files begin with a dot, and come and go while the user is only typing. */
static bool matters(const struct config_watch *watch, const struct inotify_event *event)
{
	const char *name = basename(watch->path);
	size_t length = strlen(name);

	if (event->wd != watch->parent || event->len == 0)
		return event->len == 0 || event->name[0] != '.';
	return strncmp(event->name, name, length) == 0 &&
	       (!event->name[length] || strcmp(event->name + length, ".d") == 0);
}

void config_watch_take(struct config_watch *watch)
{
	_Alignas(struct inotify_event) char bytes[4096];
	ssize_t length = read(watch->fd, bytes, sizeof(bytes));

	for (const char *next = bytes; next < bytes + MAX(length, 0);) {
		const struct inotify_event *event = (const void *)next;

		if (matters(watch, event))
			watch->due_ns = clock_now_ns() + SETTLE_NS;
		next += sizeof(*event) + event->len;
	}
}

bool config_watch_is_due(struct config_watch *watch, int64_t *wake_ns)
{
	if (!is_due(watch->due_ns, wake_ns))
		return false;
	watch->due_ns = NEVER;
	add_watches(watch);
	return true;
}
