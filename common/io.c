#include "common/io.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define READ_BYTES 65536

int io_read_all(int fd, size_t most_bytes, struct buffer *contents)
{
	while (contents->length <= most_bytes) {
		char *room = buffer_reserve(contents, READ_BYTES);
		if (!room)
			return -ENOMEM;

		ssize_t length = TEMP_FAILURE_RETRY(read(fd, room, READ_BYTES));
		if (length <= 0)
			return length < 0 ? -errno : 0;
		buffer_grow(contents, (size_t)length);
	}
	return -E2BIG;
}

int io_read_file(const char *path, size_t most_bytes, struct buffer *contents)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return -errno;

	int error = io_read_all(fd, most_bytes, contents);
	close(fd);
	return error;
}

ssize_t io_read_text(const char *path, char *text, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? -1 : read(fd, text, size - 1);
	int error = -errno;

	if (fd >= 0)
		close(fd);
	text[length < 0 ? 0 : length] = '\0';
	return length < 0 ? error : length;
}

char *io_find_line(const char *path, const char *key, char *line, int size)
{
	FILE *file = fopen(path, "re");
	bool found = false;

	while (file && !found && fgets(line, size, file))
		found = strncmp(line, key, strlen(key)) == 0;
	if (file)
		fclose(file);
	return found ? line + strlen(key) : NULL;
}

int io_write_all(int fd, const void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t written = write(fd, (const char *)bytes + done, size - done);
		if (written < 0 && errno != EINTR)
			return -errno;
		done += written < 0 ? 0 : (size_t)written;
	}
	return 0;
}
