/* Small pictures, painted by functions so that the game needs no files. */
#include "stage.h"

#define SIDE 96
#define SAMPLES 4 /* along each side of a pixel */

/* Each takes a point from -1 to 1, and gives 0xRRGGBB, or -1 where the picture is clear. */
typedef long painter(double x, double y);

static long paint_diamond(double x, double y)
{
	static const long crown[] = {0x7fe3ff, 0xe9fcff, 0xaef0ff, 0xffffff, 0x62d2f7};
	static const long pavilion[] = {0x38b6ea, 0x9aebff, 0x2394d6};
	const double top = -0.72;
	const double girdle = -0.24;
	const double tip = 0.86;

	if (y < top || y > tip)
		return -1;
	if (y > girdle) {
		double across = x / (0.95 * (tip - y) / (tip - girdle));
		return fabs(across) > 1 ? -1 : pavilion[(across > -0.42) + (across > 0.42)];
	}

	double down = (y - top) / (girdle - top);
	if (fabs(x) > 0.56 + 0.39 * down)
		return -1;

	int ring = (fabs(x) > 0.4 * down) + (fabs(x) > 0.56 - 0.16 * down);
	return crown[x < 0 ? 2 - ring : 2 + ring];
}

/* A cap with a badge, seen from above. */
static long paint_guard(double x, double y)
{
	double radius = hypot(x, y);

	if (radius > 0.98)
		return -1;
	if (radius > 0.8)
		return 0xf4f1e8;
	return sqrt(fabs(x)) + sqrt(fabs(y)) < 0.82 ? 0xffd24a : 0x27407c;
}

/* A diamond that fits in a circle. */
static long paint_trophy(double x, double y)
{
	long color = paint_diamond(x * 1.4, y * 1.4 - 0.1);

	return color < 0 ? 0x141824 : color;
}

/* Two triangles, each the other turned half way round. */
static long paint_bolt(double x, double y)
{
	double upper_x = y < 0 ? x : -x;
	double upper_y = -fabs(y);
	bool upper = upper_x < 0.05 - 0.2 * upper_y && upper_x > -0.4 - 0.75 * upper_y;
	bool waist = upper_y > -0.12 && -upper_x < 0.05 + 0.2 * upper_y &&
		     -upper_x > -0.4 + 0.75 * upper_y;

	return upper || waist ? 0xffffff : -1;
}

static void paint_pixel(painter *paint, int column, int row, uint8_t *rgba)
{
	long sums[3] = {0};
	int covered = 0;

	for (int i = 0; i < SAMPLES * SAMPLES; i++) {
		int down = i / SAMPLES;
		long color = paint((column + (i % SAMPLES + 0.5) / SAMPLES) * 2 / SIDE - 1,
				   (row + (down + 0.5) / SAMPLES) * 2 / SIDE - 1);
		for (int channel = 0; channel < 3 && color >= 0; channel++)
			sums[channel] += color >> (16 - 8 * channel) & 0xff;
		covered += color >= 0;
	}
	for (int channel = 0; channel < 3; channel++)
		rgba[channel] = (uint8_t)(covered ? sums[channel] / covered : 0);
	rgba[3] = (uint8_t)(covered * 255 / (SAMPLES * SAMPLES));
}

static int upload(struct ooze *ooze, const char *name, painter *paint)
{
	static uint8_t pixels[SIDE][SIDE][4];

	for (int row = 0; row < SIDE; row++)
		for (int column = 0; column < SIDE; column++)
			paint_pixel(paint, column, row, pixels[row][column]);
	return ooze_image_set(ooze, name, SIDE, SIDE, (const uint8_t *)pixels,
			      (struct ooze_option[]){OOZE_FLAG("owned"), OOZE_END});
}

int icons_upload(struct ooze *ooze)
{
	int error = upload(ooze, "heist/diamond", paint_diamond);

	if (!error)
		error = upload(ooze, "heist/trophy", paint_trophy);
	if (!error)
		error = upload(ooze, "heist/guard", paint_guard);
	return error ? error : upload(ooze, "heist/bolt", paint_bolt);
}
