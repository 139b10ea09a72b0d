#include "daemon/scene/widget/box.h"

static const struct option_slot slots[] = {BOX_OPTION_SLOTS(struct box_widget){0}};

const struct widget_type box_type = {
	.object = {"box", sizeof(struct box_widget), .limit = LIMIT_WIDGETS},
	.options = &box_option_table,
	.slots = slots,
	.placement_offset = offsetof(struct box_widget, placement),
};
