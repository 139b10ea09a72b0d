/* The demo's icons: a polygon on a tile, both shaded from top to bottom. */
#include "client/ctl/demo/icons.h"

#include "protocol/limit.h"

#define SIDE 96
#define SAMPLES 4

struct icon {
	const char *name;
	uint32_t tile[2]; /* 0xRRGGBBAA, at the top and at the bottom */
	uint32_t glyph[2];
	struct ooze_point outline[16]; /* from 0 to 100; ends at the first 0,0 */
};

/* clang-format off */
static const struct icon icons[] = {
	{DEMO "bolt", {0xffb340ff, 0xe8590cff}, {0xffffffff, 0xfff0c2ff},
	 {{60, 10}, {24, 56}, {46, 56}, {39, 90}, {76, 42}, {53, 42}}},
	{DEMO "shield", {0x4dc3ffff, 0x2b59e0ff}, {0xffffffff, 0xd6ecffff},
	 {{50, 13}, {36, 21}, {21, 24}, {22, 50}, {27, 65}, {37, 78}, {50, 88}, {63, 78}, {73, 65},
	  {78, 50}, {79, 24}, {64, 21}}},
	{DEMO "star", {0xd67bffff, 0x7a35d6ff}, {0xffffffff, 0xf3dcffff},
	 {{50, 10}, {41, 41}, {10, 50}, {41, 59}, {50, 90}, {59, 59}, {90, 50}, {59, 41}}},
	{DEMO "pillar", {0xc9d2f2ff, 0x4a5486ff}, {0x8792c4ff, 0x9ba6d4ff},
	 {{14, 14}, {14, 86}, {86, 86}, {86, 14}}},
	{DEMO "gem", {0xd9fff500, 0x12c9a000}, {0xeafffaff, 0x00c496ff},
	 {{27, 14}, {5, 40}, {50, 92}, {95, 40}, {73, 14}}},
};
/* clang-format on */

static bool is_inside(const struct ooze_point *outline, double x, double y)
{
	bool inside = false;

	for (const struct ooze_point *from = outline; from->x > 0; from++) {
		const struct ooze_point *to = from[1].x > 0 ? from + 1 : outline;
		if ((from->y > y) != (to->y > y) &&
		    x < from->x + (y - from->y) * (to->x - from->x) / (to->y - from->y))
			inside = !inside;
	}
	return inside;
}

static double coverage(const struct icon *icon, int x, int y)
{
	const double step = 100.0 / (SIDE * SAMPLES);
	int covered = 0;

	for (int row = y * SAMPLES; row < (y + 1) * SAMPLES; row++)
		for (int column = x * SAMPLES; column < (x + 1) * SAMPLES; column++)
			covered +=
				is_inside(icon->outline, (column + 0.5) * step, (row + 0.5) * step);
	return (double)covered / (SAMPLES * SAMPLES);
}

static double shade(const uint32_t ends[2], int channel, double down)
{
	int shift = 24 - 8 * channel;

	return (ends[0] >> shift & 0xff) * (1 - down) + (ends[1] >> shift & 0xff) * down;
}

static void paint(const struct icon *icon, uint8_t *pixel)
{
	for (int y = 0; y < SIDE; y++) {
		double down = (y + 0.5) / SIDE;
		for (int x = 0; x < SIDE; x++) {
			double covered = coverage(icon, x, y);
			for (int channel = 0; channel < 4; channel++)
				*pixel++ =
					(uint8_t)(shade(icon->glyph, channel, down) * covered +
						  shade(icon->tile, channel, down) * (1 - covered) +
						  0.5);
		}
	}
}

void demo_store_icons(struct ooze *ooze)
{
	const struct ooze_option owned[] = {OOZE_FLAG("owned"), OOZE_END};
	uint8_t rgba[SIDE * SIDE * 4];

	for (size_t i = 0; i < ARRAY_LENGTH(icons); i++) {
		paint(&icons[i], rgba);
		ooze_image_set(ooze, icons[i].name, SIDE, SIDE, rgba, owned);
	}
}
