#include "daemon/scene/widget/box.h"

#define SLOT(option, member) OPTION_SLOT(BOX_OPTION_##option, struct box_widget, member)

static const struct option_slot slots[] = {
	SLOT(COLOR, color),       SLOT(RADIUS, radius),
	SLOT(BORDER, border),     SLOT(BORDER_COLOR, border_color),
	SLOT(FOR, widget.for_ns), {0},
};

const struct widget_type box_type = {
	.object = {"box", sizeof(struct box_widget), .limit = LIMIT_WIDGETS},
	.options = &box_option_table,
	.slots = slots,
	.placement_offset = offsetof(struct box_widget, placement),
};
