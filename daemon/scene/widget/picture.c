#include "daemon/scene/widget/picture.h"

#include "protocol/field.h"

static const struct option_slot slots[] = {PICTURE_OPTION_SLOTS(struct picture_widget){0}};

static int apply(struct widget *widget, const struct options *options, struct problem *problem)
{
	const struct picture_widget *picture = (struct picture_widget *)widget;

	if (*picture->image == '\0')
		return problem_set(problem, -EINVAL, "the picture '%s' needs an image: image=NAME",
				   widget->object.name);
	return 0;
}

static void describe(const struct scene *scene, const struct widget *widget, struct buffer *fields)
{
	field_text(fields, "image", ((const struct picture_widget *)widget)->image);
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
