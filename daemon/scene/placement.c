#include "daemon/scene/placement.h"

#include <math.h>

#include "daemon/scene/option-slots.h"
#include "protocol/field.h"

/* `align` has none: its choices count from 0, and anchors from 1. */
static const struct option_slot slots[] = {PLACEMENT_OPTION_SLOTS(struct placement){0}};

void placement_init(struct placement *placement)
{
	*placement = (struct placement){
		.at = PLACE_CENTER,
		.align = ANCHOR_CENTER,
		.size = {.width = {20, true}, .height = {20, true}},
		.opacity = 1,
	};
}

void placement_apply(struct placement *placement, const struct options *options)
{
	const struct value *align = options_get(options, PLACEMENT_OPTION_ALIGN);

	placement->given =
		option_set_union(placement->given, option_slots_keep(slots, &placement_option_table,
								     placement, options));
	if (align) {
		placement->align = ANCHOR_TOP_LEFT + align->choice;
		option_set_add(&placement->given, PLACEMENT_OPTION_ALIGN);
	}
}

void placement_format(const struct placement *placement, struct buffer *buffer)
{
	option_slots_format(slots, &placement_option_table, placement, placement->given, buffer);
	if (placement_given(placement, PLACEMENT_OPTION_ALIGN))
		field_text(buffer, "align", anchor_names[placement->align - ANCHOR_TOP_LEFT]);
}

struct space_point placement_point(const struct scene *scene, const struct placement *placement)
{
	struct space_transform whole =
		spaces_transform_on(scene, placement->space, placement->screen);
	double x = length_resolve(placement->at.point.x, whole.width);
	double y = length_resolve(placement->at.point.y, whole.height);
	double inset = spaces_screen(scene, placement->space, placement->screen)->safe_area;

	if (placement->at.anchor == ANCHOR_NONE || *placement->space)
		return (struct space_point){x, y};
	return (struct space_point){x + (whole.width - 2 * x) * inset,
				    y + (whole.height - 2 * y) * inset};
}

double placement_distance(const struct scene *scene, const struct placement *placement,
			  struct length length)
{
	struct space_transform whole =
		spaces_transform_on(scene, placement->space, placement->screen);

	return length_resolve(length, fmin(whole.width, whole.height));
}
