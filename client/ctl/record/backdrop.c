/* A floor of slates, lit from the middle. Each is one flat colour, which compresses well. */
#include "client/ctl/record/backdrop.h"

#define ROWS 9

static unsigned scatter(int column, int row)
{
	unsigned mixed = (unsigned)column * 0x9e3779b1U + (unsigned)row * 0x85ebca6bU;

	return ((mixed ^ mixed >> 15) * 0xc2b2ae35U) >> 24;
}

static double brightness(const struct picture *picture, int x, int y)
{
	int side = (picture->height + ROWS - 1) / ROWS;
	int joint = 1 + side / 64;
	int row = y / side;
	int shift = row % 2 * side;
	int column = (x + shift) / (2 * side);
	double across = (double)((2 * column + 1) * side - shift) / picture->width - 0.5;
	double down = (row + 0.5) / ROWS - 0.5;
	double light = 1 - 1.1 * (across * across + down * down) + scatter(column, row) / 2000.0;

	if (y % side < joint || (x + shift) % (2 * side) < joint)
		return 0.72 * light;
	return y % side < 2 * joint ? 1.12 * light : light;
}

void backdrop_paint(struct picture *picture)
{
	static const double slate[] = {36, 43, 72};

	for (int y = 0; y < picture->height; y++) {
		for (int x = 0; x < picture->width; x++) {
			uint8_t *pixel = picture_pixel(picture, x, y);
			double light = brightness(picture, x, y);
			for (int channel = 0; channel < 3; channel++)
				pixel[channel] = (uint8_t)(light > 0 ? slate[channel] * light : 0);
			pixel[3] = 255;
		}
	}
}
