#include "daemon/scene/widget/picture.h"

#include "protocol/field.h"

static const struct option_slot slots[] = {PICTURE_OPTION_SLOTS(struct picture_widget){0}};

static int apply(struct widget *widget, const struct options *options, struct problem *problem)
{
	const struct picture_widget *picture = (struct picture_widget *)widget;
	const char *star = strchr(picture->image, '*');

	if (*picture->image == '\0')
		return problem_set(problem, -EINVAL, "the picture '%s' needs an image: image=NAME",
				   widget->object.name);
	if (star && (star == picture->image || strcmp(star - 1, "/*") != 0))
		return problem_set(problem, -EINVAL, "a slideshow's images are given as FOLDER/*");
	if (options_get(options, PICTURE_OPTION_EACH) && picture->each_ns < NS_PER_MS)
		return problem_set(problem, -EINVAL, "each: a slide needs 1ms or more");
	return 0;
}

static void describe(const struct scene *scene, const struct widget *widget, struct buffer *fields)
{
	const struct picture_widget *picture = (const struct picture_widget *)widget;
	struct playback playback = playback_of(scene, picture, NULL);
	const struct field *options = picture_option_table.fields;

	field_text(fields, "image", picture->image);
	field_integer(fields, "frame",
		      picture->player.on ? playback.position + 1 : playback.count > 0);
	field_integer(fields, "frames", playback.count);
	field_text(fields, "fit", options[PICTURE_OPTION_FIT].choices[picture->fit]);
	if (placement_given(&picture->placement, PLACEMENT_OPTION_SIZE)) {
		field_key(fields, "size");
		value_format(&options[PLACEMENT_OPTION_SIZE],
			     &(struct value){.size = picture->placement.size}, fields);
	}
}

const struct widget_type picture_type = {
	.object = {"picture", sizeof(struct picture_widget), .limit = LIMIT_WIDGETS},
	.options = &picture_option_table,
	.slots = slots,
	.placement_offset = offsetof(struct picture_widget, placement),
	.image_offset = offsetof(struct picture_widget, image),
	.apply = apply,
	.describe = describe,
};
