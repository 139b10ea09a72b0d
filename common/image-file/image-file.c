#include "common/image-file/image-file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/array.h"
#include "common/buffer.h"
#include "common/image-file/exif.h"
#include "common/image-file/jpeg-decoder.h"
#include "common/image-file/png-decoder.h"
#include "common/text.h"

enum {
	HEAD_BYTES = 4096, /* enough to tell the format by */
	READ_BYTES = 65536,
	FILE_MIB_MAX = 160, /* the largest picture, at 16 bits and not compressed, has 128 */
};

/* A file is known by its bytes, never by its name. */
struct format {
	const char *signature;
	int offset; /* of the signature, or -1 for anywhere near the start */
	int (*decode)(struct decoding *decoding);
	const char *name; /* these two, if it has no decoder */
	const char *converter;
};

#define IMAGEMAGICK "'convert FILE picture.png' (ImageMagick)"
#define FIRST_FRAME "'convert \"FILE[0]\" picture.png' (ImageMagick)"

static const struct format formats[] = {
	{"\x89PNG", 0, .decode = decode_png},
	{"\xff\xd8\xff", 0, .decode = decode_jpeg},
	{"GIF8", 0, NULL, "a GIF", FIRST_FRAME},
	{"WEBP", 8, NULL, "a WebP", FIRST_FRAME},
	{"ftypavif", 4, NULL, "an AVIF", IMAGEMAGICK},
	{"ftyphei", 4, NULL, "a HEIC", IMAGEMAGICK},
	{"II*", 0, NULL, "a TIFF", FIRST_FRAME},
	{"MM", 0, NULL, "a TIFF", FIRST_FRAME},
	{"BM", 0, NULL, "a BMP", IMAGEMAGICK},
	{"%PDF", 0, NULL, "a PDF", "'pdftoppm -png -singlefile FILE picture' (Poppler)"},
	{"<html", -1, NULL, "a web page", NULL},
	{"<svg", -1, NULL, "an SVG", "'rsvg-convert FILE -o picture.png' (librsvg)"},
};

bool image_file_is_path(const char *word)
{
	const char *ending = strrchr(word, '.');

	return *word == '/' || strncmp(word, "./", 2) == 0 || strncmp(word, "../", 3) == 0 ||
	       (ending && ending > word &&
		(text_equal(ending, ".png") || text_equal(ending, ".jpg") ||
		 text_equal(ending, ".jpeg")));
}

static const struct format *find_format(const char *bytes, size_t size)
{
	size = size < HEAD_BYTES ? size : HEAD_BYTES;
	for (size_t i = 0; size > 0 && i < ARRAY_LENGTH(formats); i++) {
		const struct format *format = &formats[i];
		const char *found =
			memmem(bytes, size, format->signature, strlen(format->signature));

		if (found && (format->offset < 0 || found - bytes == format->offset))
			return format;
	}
	return NULL;
}

static int refuse_format(const struct format *format, const struct decoding *decoding)
{
	if (decoding->size == 0)
		return problem_set(decoding->problem, -EINVAL, "%s is empty", decoding->name);
	if (!format)
		return problem_set(decoding->problem, -EINVAL, "%s is not a PNG or a JPEG",
				   decoding->name);
	return problem_set(decoding->problem, -EINVAL, "%s is %s, not a PNG or a JPEG%s%s",
			   decoding->name, format->name,
			   format->converter ? "; convert it with " : "",
			   format->converter ? format->converter : "");
}

int image_file_decode(const void *bytes, size_t size, const char *name, struct image_file *image,
		      struct problem *problem)
{
	struct decoding decoding = {bytes, size, name, .problem = problem};
	const struct format *format = find_format(bytes, size);
	int error = format && format->decode ? format->decode(&decoding)
					     : refuse_format(format, &decoding);

	if (!error)
		error = exif_turn_upright(&decoding.image, decoding.orientation, problem);
	if (error)
		free(decoding.image.rgba);
	else
		*image = decoding.image;
	return error;
}

/* Stops early in a file that cannot be decoded anyway, which may have no end. */
static int read_contents(int fd, struct buffer *contents)
{
	for (bool known = false; contents->length <= (size_t)FILE_MIB_MAX << 20;) {
		char *room = buffer_reserve(contents, READ_BYTES);
		ssize_t length = room ? read(fd, room, READ_BYTES) : -1;

		if (length == 0 || (length < 0 && errno != EINTR))
			return length < 0 ? -errno : 0;
		buffer_grow(contents, length < 0 ? 0 : (size_t)length);
		if (known || contents->length < HEAD_BYTES)
			continue;

		const struct format *format = find_format(contents->data, contents->length);
		known = format && format->decode;
		if (!known)
			return 0;
	}
	return -E2BIG;
}

int image_file_read(const char *path, struct image_file *image, struct problem *problem)
{
	bool standard = strcmp(path, "-") == 0;
	const char *name = standard ? "standard input" : path;
	struct buffer contents = {0};
	int fd = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	int error = fd < 0 ? -errno : read_contents(fd, &contents);

	if (fd >= 0 && !standard)
		close(fd);
	if (error == -E2BIG)
		problem_set(problem, error, "%s is larger than %d MiB", name, FILE_MIB_MAX);
	else if (error)
		error = problem_set(problem, -EINVAL, "cannot read %s: %s", name, strerror(-error));
	else
		error = image_file_decode(contents.data, contents.length, name, image, problem);
	buffer_finish(&contents);
	return error;
}
