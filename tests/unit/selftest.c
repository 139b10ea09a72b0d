#include "client/ctl/selftest/frames.h"
#include "common/array.h"
#include "tests/unit/unit.h"

static const struct {
	int without;
	int with;
	enum frames_verdict verdict;
} counts[] = {
	{180, 180, FRAMES_KEPT}, {180, 169, FRAMES_KEPT},    {60, 58, FRAMES_KEPT},
	{180, 168, FRAMES_LOST}, {180, 120, FRAMES_LOST},    {180, 0, FRAMES_LOST},
	{22, 16, FRAMES_LOST},   {22, 22, FRAMES_TOO_FEW},   {59, 59, FRAMES_TOO_FEW},
	{2, 0, FRAMES_TOO_FEW},  {90, 150, FRAMES_UNSTEADY},
};

START_TEST(only_two_ample_counts_that_agree_are_a_pass)
{
	ck_assert_int_eq(frames_judge(counts[_i].without, counts[_i].with), counts[_i].verdict);
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_loop_test(tests, only_two_ample_counts_that_agree_are_a_pass, 0,
			    ARRAY_LENGTH(counts));
}
