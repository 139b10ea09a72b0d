#include "client/ctl/file.h"

#include <fcntl.h>
#include <iconv.h>
#include <string.h>
#include <unistd.h>

#include "client/ctl/output/print.h"
#include "common/io.h"

const char *file_title(const char *path)
{
	return strcmp(path, "-") == 0 ? "standard input" : path;
}

int file_read(const char *path, size_t most_bytes, struct buffer *contents)
{
	int error = strcmp(path, "-") == 0 ? io_read_all(STDIN_FILENO, most_bytes, contents)
					   : io_read_file(path, most_bytes, contents);

	if (contents->failed)
		return complain_of_memory();
	if (error == -E2BIG)
		return complain(STATUS_REFUSED, "%s is larger than %zu bytes", file_title(path),
				most_bytes);
	if (error) {
		next_step_for_file(path);
		return complain(STATUS_INVALID, "cannot read %s: %s", file_title(path),
				strerror(-error));
	}
	return STATUS_DONE;
}

static bool convert_utf16(struct buffer *contents)
{
	iconv_t converter = iconv_open("UTF-8", "UTF-16");
	if ((intptr_t)converter == -1)
		return false;

	struct buffer converted = {0};
	char *in = contents->data;
	size_t in_left = contents->length;
	size_t out_left = 2 * contents->length;
	char *out = buffer_reserve(&converted, out_left);
	bool done = out && iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1;

	if (done)
		buffer_grow(&converted, (size_t)(out - converted.data));
	iconv_close(converter);
	buffer_finish(contents);
	*contents = converted;
	return done;
}

int file_read_text(const char *path, size_t most_bytes, struct buffer *contents)
{
	int status = file_read(path, most_bytes, contents);
	bool utf16 = status == STATUS_DONE && (strncmp(contents->data, "\xff\xfe", 2) == 0 ||
					       strncmp(contents->data, "\xfe\xff", 2) == 0);

	if (utf16 && !convert_utf16(contents))
		return complain(STATUS_INVALID, "cannot read %s as UTF-16; save it as UTF-8",
				file_title(path));
	return status;
}

int file_write(const char *path, struct buffer *contents)
{
	if (contents->failed || strcmp(path, "-") == 0)
		return print_buffer(contents);

	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	int error = fd < 0 ? -errno : io_write_all(fd, contents->data, contents->length);
	if (fd >= 0 && close(fd) < 0 && !error)
		error = -errno;
	buffer_finish(contents);
	if (error) {
		next_step_suggest("ls -ld {folder}", path);
		return complain(STATUS_REFUSED, "cannot write %s: %s", path, strerror(-error));
	}
	return STATUS_DONE;
}
