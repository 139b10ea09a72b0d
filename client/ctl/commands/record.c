/* `record`: a stream of PAM images, as pam(5) describes them, into an animated PNG. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/ctl/command.h"
#include "client/ctl/record/animation.h"

#define DEFAULT_FPS 30
#define SIDE_MAX 8192

struct header {
	long width;
	long height;
	long depth;
	long maximum;
};

static void read_number(const char *line, const char *key, long *number)
{
	if (strncmp(line, key, strlen(key)) == 0)
		*number = strtol(line + strlen(key), NULL, 10);
}

static bool read_header(struct header *header)
{
	char line[256];

	if (!fgets(line, sizeof(line), stdin) || strcmp(line, "P7\n") != 0)
		return false;
	while (fgets(line, sizeof(line), stdin) && strcmp(line, "ENDHDR\n") != 0) {
		read_number(line, "WIDTH ", &header->width);
		read_number(line, "HEIGHT ", &header->height);
		read_number(line, "DEPTH ", &header->depth);
		read_number(line, "MAXVAL ", &header->maximum);
	}
	return header->width > 0 && header->width <= SIDE_MAX && header->height > 0 &&
	       header->height <= SIDE_MAX && header->depth == 4 && header->maximum == 255;
}

static int add_picture(struct animation *animation, size_t number)
{
	struct header header = {0};

	if (!read_header(&header))
		return complain(STATUS_INVALID,
				"picture %zu is not a PAM image with DEPTH 4 and MAXVAL 255",
				number);

	struct picture picture = {(int)header.width, (int)header.height, NULL};
	picture.rgba = malloc(picture_bytes(&picture));
	if (!picture.rgba)
		return complain_of_memory();

	int status = fread(picture.rgba, picture_bytes(&picture), 1, stdin) == 1
			     ? animation_add(animation, &picture)
			     : complain(STATUS_INVALID, "picture %zu is cut short", number);
	free(picture.rgba);
	return status;
}

int command_record(struct context *context, const struct arguments *arguments)
{
	const struct value *fps = arguments_value(arguments, "fps");
	struct animation animation = {.fps = fps ? fps->integer : DEFAULT_FPS};
	int status = STATUS_DONE;

	for (size_t number = 1; status == STATUS_DONE && ungetc(getchar(), stdin) != EOF; number++)
		status = add_picture(&animation, number);
	if (status == STATUS_DONE)
		status = animation_save(&animation, arguments->operands[0]);
	animation_finish(&animation);
	return status;
}
