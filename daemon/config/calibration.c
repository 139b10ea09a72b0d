#include "daemon/config/calibration.h"

#include <math.h>
#include <string.h>

#include "common/number.h"

#define NUMBERS_MAX 9
#define MAGNITUDE_MAX 1000

struct calibration calibration_turned(int degrees)
{
	static const struct calibration turns[] = {
		{{1, 0, 0, 0, 1, 0}},
		{{0, 1, 0, -1, 0, 1}},
		{{-1, 0, 1, 0, -1, 1}},
		{{0, -1, 1, 1, 0, 0}},
	};

	return turns[degrees / 90 % 4];
}

/* Returns how many numbers the text holds, or 0 if it holds anything else. */
static size_t scan_numbers(const char *text, double numbers[NUMBERS_MAX])
{
	size_t count = 0;

	while (*text) {
		const char *end =
			count < NUMBERS_MAX ? number_scan(text, false, &numbers[count]) : NULL;
		size_t gap = end ? strspn(end, " \t,") : 0;

		if (!end || (*end && !gap) || fabs(numbers[count]) > MAGNITUDE_MAX)
			return 0;
		text = end + gap;
		count++;
	}
	return count;
}

/* In "0,5 0 0 0 1" the comma could separate numbers or be a decimal point. */
static bool has_doubtful_comma(const char *text)
{
	const char *comma = strchr(text, ',');

	while (comma && strchr(" \t", comma[1]))
		comma = comma[1] ? strchr(comma + 1, ',') : NULL;
	return comma && strpbrk(text, " \t");
}

int calibration_parse(const char *text, struct calibration *calibration, struct problem *problem)
{
	double numbers[NUMBERS_MAX] = {0};
	size_t count = scan_numbers(text, numbers);

	if (has_doubtful_comma(text))
		return problem_set(problem, -EINVAL,
				   "'%.64s' is ambiguous; write decimals with a point", text);
	if (count == 1 && numbers[0] >= 0 && numbers[0] < 360 && fmod(numbers[0], 90) == 0) {
		*calibration = calibration_turned((int)numbers[0]);
		return 0;
	}
	if (count != 6 && (count != 9 || numbers[6] != 0 || numbers[7] != 0 || numbers[8] != 1))
		return problem_set(problem, -EINVAL,
				   "'%.64s' is neither 0, 90, 180 or 270 nor six numbers, such as "
				   "1 0 0 0 1 0",
				   text);
	memcpy(calibration->m, numbers, sizeof(calibration->m));
	return 0;
}

struct position calibration_move(const struct calibration *calibration, struct position motion)
{
	const double *m = calibration->m;

	return (struct position){m[0] * motion.x + m[1] * motion.y,
				 m[3] * motion.x + m[4] * motion.y};
}

struct position calibration_place(const struct calibration *calibration, struct position position)
{
	struct position moved = calibration_move(calibration, position);

	return (struct position){moved.x + calibration->m[2], moved.y + calibration->m[5]};
}
