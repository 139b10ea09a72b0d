#include "daemon/store/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_NAME "incoming"

/* A new directory is lost in a power cut unless its parent is synced too. */
static int sync_parent(int directory)
{
	int parent = openat(directory, "..", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (parent < 0)
		return errno == EACCES ? 0 : -errno;

	/* A read-only parent, above a mount point, has nothing to write. */
	int error = fsync(parent) < 0 && errno != EROFS && errno != EINVAL ? -errno : 0;
	close(parent);
	return error;
}

int disk_open(const char *path, bool create)
{
	if (create && mkdir(path, 0750) < 0 && errno != EEXIST)
		return -errno;

	int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (directory < 0)
		return -errno;

	int error = flock(directory, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK
			    ? -EWOULDBLOCK
			    : sync_parent(directory);
	if (error) {
		close(directory);
		return error;
	}
	return directory;
}

int disk_read(int directory, const char *name, struct buffer *content)
{
	enum {
		CHUNK = 65536
	};
	int fd = openat(directory, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0)
		return -errno;

	int error = 0;
	for (ssize_t got = 1; got != 0 && !error;) {
		char *room = buffer_reserve(content, CHUNK);
		got = room ? read(fd, room, CHUNK) : -1;
		if (got >= 0)
			buffer_grow(content, (size_t)got);
		else if (!room || errno != EINTR)
			error = room ? -errno : -ENOMEM;
	}
	close(fd);
	return error;
}

static int write_and_sync(int fd, const char *content, size_t size)
{
	while (size > 0) {
		ssize_t written = write(fd, content, size);
		if (written < 0 && errno == EINTR)
			continue;
		if (written < 0)
			return -errno;
		content += written;
		size -= (size_t)written;
	}
	return fsync(fd) < 0 ? -errno : 0;
}

int disk_replace(int directory, const char *name, const void *content, size_t size, bool *replaced)
{
	int fd = openat(directory, TEMPORARY_NAME, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0640);
	if (fd < 0)
		return -errno;

	int error = write_and_sync(fd, content, size);
	if (close(fd) < 0 && !error)
		error = -errno;
	if (!error && renameat(directory, TEMPORARY_NAME, directory, name) < 0)
		error = -errno;
	if (error) {
		unlinkat(directory, TEMPORARY_NAME, 0);
		return error;
	}
	*replaced = true;
	return fsync(directory) < 0 ? -errno : 0;
}

int disk_set_aside(int directory, const char *name, char *new_name, size_t size)
{
	struct stat status;
	unsigned number = 0;

	do
		snprintf(new_name, size, "%s.damaged-%u", name, ++number);
	while (fstatat(directory, new_name, &status, AT_SYMLINK_NOFOLLOW) == 0);
	return renameat(directory, name, directory, new_name) < 0 ? -errno : 0;
}

void disk_sweep(int directory, const char *prefix, bool (*wanted)(const char *name, void *data),
		void *data)
{
	int fd = openat(directory, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0)
		return;
	DIR *listing = fdopendir(fd);
	if (!listing) {
		close(fd);
		return;
	}
	for (struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
		if (strncmp(entry->d_name, prefix, strlen(prefix)) == 0 &&
		    !wanted(entry->d_name, data))
			unlinkat(directory, entry->d_name, 0);
	closedir(listing);
}
