#include "daemon/scene/pointer/look.h"

#include <stdio.h>
#include <string.h>

const struct pointer_look pointer_look_default = {
	.shape = {.trail = 30, .radius = 18, .flow = 2, .scale = 0.75},
	.outline = 3,
	.color = 0x000000ff,
	.outline_color = 0xffffffff,
};

#define MEMBER(name)                                                                               \
	{                                                                                          \
		offsetof(struct pointer_look, name), sizeof(pointer_look_default.name)             \
	}

/* Each member has the type of its option's value. */
static const struct {
	size_t offset;
	size_t size;
} members[] = {
	[POINTER_OPTION_TRAIL] = MEMBER(shape.trail),
	[POINTER_OPTION_RADIUS] = MEMBER(shape.radius),
	[POINTER_OPTION_OUTLINE] = MEMBER(outline),
	[POINTER_OPTION_FLOW] = MEMBER(shape.flow),
	[POINTER_OPTION_SCALE] = MEMBER(shape.scale),
	[POINTER_OPTION_COLOR] = MEMBER(color),
	[POINTER_OPTION_OUTLINE_COLOR] = MEMBER(outline_color),
	[POINTER_OPTION_HIDE_AFTER] = MEMBER(hide_after_ns),
	[POINTER_OPTION_HIDDEN] = MEMBER(hidden),
	[POINTER_OPTION_SPACE] = MEMBER(space),
};

void pointer_look_set(struct pointer_look *look, const struct options *options)
{
	for (size_t i = 0; i < ARRAY_LENGTH(members); i++) {
		const struct value *value = options_get(options, i);

		if (!value)
			continue;
		look->given |= UINT64_C(1) << i;
		if (i == POINTER_OPTION_SPACE)
			snprintf(look->space, sizeof(look->space), "%s", value->text);
		else /* the members of a union all begin at the same address */
			memcpy((char *)look + members[i].offset, &value->number, members[i].size);
	}
}

void pointer_look_inherit(struct pointer_look *look, const struct pointer_look *base)
{
	for (size_t i = 0; i < ARRAY_LENGTH(members); i++)
		if (!(look->given >> i & 1))
			memcpy((char *)look + members[i].offset,
			       (const char *)base + members[i].offset, members[i].size);
}
