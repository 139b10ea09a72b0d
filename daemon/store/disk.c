#include "daemon/store/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <linux/fiemap.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "common/io.h"

int disk_sync_parent(int directory)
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

	if (flock(directory, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK) {
		close(directory);
		return -EWOULDBLOCK;
	}
	return directory;
}

int disk_read(int directory, const char *name, struct buffer *content)
{
	int fd = openat(directory, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0)
		return -errno;

	int error = io_read_all(fd, SIZE_MAX, content);
	close(fd);
	return error;
}

int disk_begin(int directory)
{
	unlinkat(directory, DISK_INCOMING, 0);

	int fd = openat(directory, DISK_INCOMING, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0640);
	return fd < 0 || close(fd) < 0 ? -errno : 0;
}

static int append_and_install(int directory, const char *name, const void *content, size_t size)
{
	int fd = openat(directory, DISK_INCOMING, O_WRONLY | O_APPEND | O_CLOEXEC);
	if (fd < 0)
		return -errno;

	int error = io_write_all(fd, content, size);
	if (!error && fsync(fd) < 0)
		error = -errno;
	if (close(fd) < 0 && !error)
		error = -errno;
	if (!error && renameat(directory, DISK_INCOMING, directory, name) < 0)
		error = -errno;
	if (error) {
		unlinkat(directory, DISK_INCOMING, 0);
		return error;
	}
	return fsync(directory) < 0 ? -errno : 0;
}

int disk_install(int directory, const char *name)
{
	return append_and_install(directory, name, NULL, 0);
}

int disk_replace(int directory, const char *name, const void *content, size_t size)
{
	int error = disk_begin(directory);

	return error ? error : append_and_install(directory, name, content, size);
}

static int rename_if_there(int directory, const char *name, const char *new_name,
			   const char *suffix)
{
	char from[NAME_MAX + 1];
	char to[NAME_MAX + 1];

	snprintf(from, sizeof(from), "%s%s", name, suffix);
	snprintf(to, sizeof(to), "%s%s", new_name, suffix);
	return renameat(directory, from, directory, to) < 0 && errno != ENOENT ? -errno : 0;
}

static bool exists(int directory, const char *name, const char *suffix)
{
	char whole[NAME_MAX + 1];
	struct stat status;

	snprintf(whole, sizeof(whole), "%s%s", name, suffix);
	return fstatat(directory, whole, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

/* The sync keeps an old log from ever being found beside the file that takes this one's place. */
int disk_set_aside(int directory, const char *name, char *new_name, size_t size)
{
	char index[NAME_MAX + 1];
	unsigned number = 0;

	do
		snprintf(new_name, size, "%s.damaged-%u", name, ++number);
	while (exists(directory, new_name, "") || exists(directory, new_name, "-wal"));

	int error = rename_if_there(directory, name, new_name, "");
	if (!error)
		error = rename_if_there(directory, name, new_name, "-wal");
	snprintf(index, sizeof(index), "%s-shm", name);
	unlinkat(directory, index, 0);
	return !error && fsync(directory) < 0 ? -errno : error;
}

int disk_open_folder(int directory, const char *name)
{
	if (mkdirat(directory, name, 0750) < 0 && errno != EEXIST)
		return -errno;

	int folder = openat(directory, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return folder < 0 ? -errno : folder;
}

void disk_move_all(int directory, const char *prefix, const char *folder)
{
	int fd = openat(directory, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0)
		return;
	DIR *listing = fdopendir(fd);
	if (!listing) {
		close(fd);
		return;
	}

	int target = -1;
	for (struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
		if (strncmp(entry->d_name, prefix, strlen(prefix)) != 0)
			continue;
		if (target < 0)
			target = disk_open_folder(directory, folder);
		if (target >= 0)
			renameat(directory, entry->d_name, target, entry->d_name);
	}
	closedir(listing);
	if (target >= 0) {
		fsync(target);
		close(target);
	}
}

/* The directory itself, or the one in which it would be made. */
static const char *nearest_directory(const char *path, char copy[PATH_MAX])
{
	snprintf(copy, PATH_MAX, "%s", path);
	return access(path, F_OK) == 0 ? path : dirname(copy);
}

int disk_check_room(const char *path)
{
	enum {
		ROOM_BYTES = 256 * 1024 /* enough for a new directory, or for fifty coins */
	};
	char copy[PATH_MAX];
	struct statfs disk;

	path = nearest_directory(path, copy);
	if (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) < 0 || statfs(path, &disk) < 0)
		return -errno;

	uint64_t blocks = geteuid() == 0 ? disk.f_bfree : disk.f_bavail;
	return disk.f_blocks > 0 && blocks * (uint64_t)disk.f_bsize < ROOM_BYTES ? -ENOSPC : 0;
}

/*
 * An overlay's upper directory is often out of reach, as on a Raspberry Pi, whose initramfs mounts
 * it. But an overlay passes on FIEMAP, and a file in RAM has no extents to give.
 */
static bool has_extents(const char *directory)
{
	char path[PATH_MAX + 16];

	snprintf(path, sizeof(path), "%s/.ooze-XXXXXX", directory);
	int fd = mkostemp(path, O_CLOEXEC);
	if (fd < 0)
		return true;
	unlink(path);

	bool has = ioctl(fd, FS_IOC_FIEMAP, &(struct fiemap){.fm_length = 1}) == 0 ||
		   errno != EOPNOTSUPP;
	close(fd);
	return has;
}

bool disk_is_volatile(const char *path)
{
	char copy[PATH_MAX];
	struct statfs disk;

	path = nearest_directory(path, copy);
	if (statfs(path, &disk) < 0)
		return false;

	/* ZFS has no FIEMAP either, but its blocks are not pages. */
	uint32_t type = (uint32_t)disk.f_type;
	return type == TMPFS_MAGIC || type == RAMFS_MAGIC ||
	       (type == OVERLAYFS_SUPER_MAGIC && disk.f_bsize == getpagesize() &&
		!has_extents(path));
}
