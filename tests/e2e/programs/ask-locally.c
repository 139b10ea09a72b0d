/*
 * Answers with ooze_sight_* alone. A line of four numbers is a wall. One of eight is a cone (x, y,
 * facing, fov, range) and a disc: it gets the reason, the wall's number, and the region's size.
 */
#include <ooze.h>
#include <stdio.h>
#include <stdlib.h>

static void answer(struct ooze_sight *sight, const double *numbers)
{
	static const char *const reasons[] = {"seen", "out-of-range", "outside-arc", "blocked"};
	struct ooze_cone cone = {{numbers[0], numbers[1]}, numbers[2], numbers[3], numbers[4]};
	const struct ooze_point *vertices = NULL;
	size_t segment = 0;
	double area = 0;
	int reason = ooze_sight_explain(sight, &cone, (struct ooze_point){numbers[5], numbers[6]},
					numbers[7], NULL, &segment);
	int count = ooze_sight_region(sight, &cone, &vertices, &area);

	if (reason == OOZE_SIGHT_BLOCKED)
		printf("%s %zu %d %.17g\n", reasons[reason], segment, count, area);
	else
		printf("%s - %d %.17g\n", reason < 0 ? "error" : reasons[reason], count, area);
}

int main(void)
{
	struct ooze_sight *sight = NULL;
	int error = ooze_sight_create(&sight);

	for (char line[512]; !error && fgets(line, sizeof(line), stdin);) {
		double numbers[8] = {0};
		size_t count = 0;
		for (char *at = line; count < 8 && *at != '\n'; count++)
			numbers[count] = strtod(at, &at);

		struct ooze_point ends[] = {{numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
		if (count == 4)
			error = ooze_sight_wall_add(sight, "map", ends, 2, 0);
		else
			answer(sight, numbers);
	}
	ooze_sight_destroy(sight);
	return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
