#include "daemon/scene/pointer/look.h"

#include <string.h>

#include "daemon/scene/option-slots.h"

const struct pointer_look pointer_look_default = {
	.shape = {.trail = 30, .radius = 18, .flow = 2, .scale = 0.75},
	.outline = 3,
	.color = 0x000000ff,
	.outline_color = 0xffffffff,
};

static const struct option_slot slots[] = {POINTER_OPTION_SLOTS(struct pointer_look){0}};

void pointer_look_set(struct pointer_look *look, const struct options *options)
{
	look->given = option_set_union(
		look->given, option_slots_keep(slots, &pointer_option_table, look, options));
}

void pointer_look_inherit(struct pointer_look *look, const struct pointer_look *base)
{
	for (const struct option_slot *slot = slots; slot->size; slot++)
		if (!option_set_has(look->given, slot->option))
			memcpy((char *)look + slot->offset, (const char *)base + slot->offset,
			       slot->size);
}
