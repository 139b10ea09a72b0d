#include "protocol/color.h"

#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "protocol/limit.h"

static const struct {
	const char *name;
	uint32_t color;
} named[] = {
	{"black", 0x000000ff},
	{"silver", 0xc0c0c0ff},
	{"gray", 0x808080ff},
	{"grey", 0x808080ff},
	{"white", 0xffffffff},
	{"maroon", 0x800000ff},
	{"red", 0xff0000ff},
	{"purple", 0x800080ff},
	{"fuchsia", 0xff00ffff},
	{"magenta", 0xff00ffff},
	{"green", 0x008000ff},
	{"lime", 0x00ff00ff},
	{"olive", 0x808000ff},
	{"yellow", 0xffff00ff},
	{"navy", 0x000080ff},
	{"blue", 0x0000ffff},
	{"teal", 0x008080ff},
	{"aqua", 0x00ffffff},
	{"cyan", 0x00ffffff},
	{"orange", 0xffa500ff},
	{"gold", 0xffd700ff},
	{"pink", 0xffc0cbff},
	{"brown", 0xa52a2aff},
	{"transparent", 0},
	{"none", 0},
};

const char *color_name(size_t index)
{
	return index < ARRAY_LENGTH(named) ? named[index].name : NULL;
}

static bool parse_hex(const char *digits, uint32_t *color)
{
	size_t length = strspn(digits, "0123456789abcdefABCDEF");

	if (digits[length] || (length != 3 && length != 4 && length != 6 && length != 8))
		return false;

	uint32_t value = (uint32_t)strtoul(digits, NULL, 16);
	if (length <= 4) {
		uint32_t nibbles = value;
		value = 0;
		for (size_t i = 0; i < length; i++)
			value |= (nibbles >> (4 * i) & 0xf) * 0x11 << (8 * i);
	}
	*color = length % 3 == 0 ? value << 8 | 0xff : value;
	return true;
}

int color_parse(const char *text, uint32_t *color, struct problem *problem)
{
	if (parse_hex(text + (*text == '#'), color))
		return 0;

	for (size_t i = 0; i < ARRAY_LENGTH(named); i++) {
		if (text_equal(text, named[i].name)) {
			*color = named[i].color;
			return 0;
		}
	}

	struct nearest nearest = {.word = text};
	for (size_t i = 0; i < ARRAY_LENGTH(named); i++)
		nearest_offer(&nearest, named[i].name);
	return problem_set(problem, -EINVAL,
			   "'%.64s' is not a colour: use #rgb, #rrggbb, #rrggbbaa or a name, such "
			   "as '%s'",
			   text, nearest.best);
}
