#include "common/image-file/image-file.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/array.h"
#include "common/image-file/decoder.h"
#include "common/io.h"
#include "common/text.h"

enum {
	HEAD_BYTES = 4096,  /* enough to tell the format by */
	FILE_MIB_MAX = 160, /* the largest picture, at 16 bits and not compressed, has 128 */
};

/* A file is known by its bytes, never by its name. */
struct format {
	const char *signature;
	int offset; /* of the signature, or -1 for anywhere near the start */
	int (*decode)(struct decoding *decoding);
	const char *name;
	const char *converter; /* if it has no decoder */
};

#define IMAGEMAGICK "'convert FILE picture.png' (ImageMagick)"
#define FIRST_FRAME "'convert \"FILE[0]\" picture.png' (ImageMagick)"

static const struct format formats[] = {
	{"\x89PNG", 0, decode_png, "PNG", NULL},
	{"\xff\xd8\xff", 0, decode_jpeg, "JPEG", NULL},
	{"GIF8", 0, decode_gif, "GIF", NULL},
	{"WEBP", 8, decode_webp, "WebP", NULL},
	{"ftypavif", 4, NULL, "an AVIF", IMAGEMAGICK},
	{"ftyphei", 4, NULL, "a HEIC", IMAGEMAGICK},
	{"ftyp", 4, NULL, "a video", "'ffmpeg -i FILE -loop 0 picture.webp'"},
	{"II*", 0, NULL, "a TIFF", FIRST_FRAME},
	{"MM", 0, NULL, "a TIFF", FIRST_FRAME},
	{"BM", 0, NULL, "a BMP", IMAGEMAGICK},
	{"%PDF", 0, NULL, "a PDF", "'pdftoppm -png -singlefile FILE picture' (Poppler)"},
	{"<html", -1, NULL, "a web page", NULL},
	{"<svg", -1, decode_svg, "SVG", NULL},
	{"<?xml", -1, decode_svg, "SVG", NULL}, /* a long comment may come before the drawing */
};

bool image_file_is_path(const char *word)
{
	static const char *const endings[] = {".png", ".apng", ".jpg", ".jpeg",
					      ".gif", ".webp", ".svg"};
	const char *ending = strrchr(word, '.');

	for (size_t i = 0; ending && ending > word && i < ARRAY_LENGTH(endings); i++)
		if (text_equal(ending, endings[i]))
			return true;
	return *word == '/' || strncmp(word, "./", 2) == 0 || strncmp(word, "../", 3) == 0;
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
		return problem_set(decoding->problem, -EINVAL, "%s is not " IMAGE_FILE_FORMATS,
				   decoding->name);
	return problem_set(decoding->problem, -EINVAL, "%s is %s, not " IMAGE_FILE_FORMATS "%s%s",
			   decoding->name, format->name,
			   format->converter ? "; convert it with " : "",
			   format->converter ? format->converter : "");
}

static const char *name_of(const char *path)
{
	return strcmp(path, "-") == 0 ? "standard input" : path;
}

int image_file_decode(const struct buffer *contents, const char *path, struct image_target target,
		      struct image_sink sink, struct problem *problem)
{
	const struct format *format = find_format(contents->data, contents->length);
	struct decoding decoding = {
		(const uint8_t *)contents->data,
		contents->length,
		name_of(path),
		format ? format->name : NULL,
		target,
		sink,
		problem,
		.frame.count = 1,
	};
	int result = format && format->decode ? format->decode(&decoding)
					      : refuse_format(format, &decoding);

	decoding_finish(&decoding);
	return result;
}

/* Stops early in a file that cannot be decoded anyway, which may have no end. */
static int read_contents(int fd, struct buffer *contents)
{
	int error = io_read_all(fd, HEAD_BYTES - 1, contents);
	if (error != -E2BIG)
		return error;

	const struct format *format = find_format(contents->data, contents->length);
	return format && format->decode ? io_read_all(fd, (size_t)FILE_MIB_MAX << 20, contents) : 0;
}

int image_file_load(const char *path, struct buffer *contents, struct problem *problem)
{
	bool standard = strcmp(path, "-") == 0;
	int fd = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	int error = fd < 0 ? -errno : read_contents(fd, contents);

	if (fd >= 0 && !standard)
		close(fd);
	if (error == -E2BIG)
		return problem_set(problem, error, "%s is larger than %d MiB", name_of(path),
				   FILE_MIB_MAX);
	if (error)
		return problem_set(problem, -EINVAL, "cannot read %s: %s", name_of(path),
				   strerror(-error));
	return 0;
}

static int keep_first_frame(struct image_frame *frame, void *image)
{
	*(struct image_file *)image = frame->image;
	frame->image.rgba = NULL;
	return 1;
}

int image_file_read(const char *path, struct image_target target, struct image_file *image,
		    struct problem *problem)
{
	struct buffer contents = {0};
	int result = image_file_load(path, &contents, problem);

	if (result == 0)
		result = image_file_decode(&contents, path, target,
					   (struct image_sink){keep_first_frame, image}, problem);
	buffer_finish(&contents);
	return result < 0 ? result : 0;
}
