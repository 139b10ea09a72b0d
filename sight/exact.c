#include "sight/exact.h"

#include <float.h>
#include <string.h>
#include <sys/param.h>

#include "protocol/limit.h"

_Static_assert(FLT_EVAL_METHOD == 0, "doubles must be rounded as doubles: on i386, use SSE2");

#define DIGIT_BITS 16
#define DIGIT_BASE (1 << DIGIT_BITS)
#define HALF_BITS 27 /* of a mantissa, so that the product of two halves fits in 64 bits */

/* A fixed-point number wide enough for the product of any two doubles. Carries are put off. */
struct wide_sum {
	size_t first; /* only the digits from here up to `end` are in use */
	size_t end;
	int64_t digits[2 * (2048 + 64) / DIGIT_BITS];
};

struct product {
	double a;
	double b;
};

/* The magnitude of a double is its mantissa times 2 to the power of (position - 1075). */
static uint64_t unpack(double value, unsigned *position)
{
	const uint64_t hidden_bit = UINT64_C(1) << 52;
	uint64_t bits = 0;

	memcpy(&bits, &value, sizeof(bits));
	unsigned exponent = (unsigned)(bits >> 52) & 0x7ff;
	*position = exponent ? exponent : 1;
	return (bits & (hidden_bit - 1)) | (exponent ? hidden_bit : 0);
}

static void add_bits(struct wide_sum *sum, int sign, uint64_t bits, unsigned position)
{
	for (size_t i = position / DIGIT_BITS; bits; i++, bits >>= DIGIT_BITS)
		sum->digits[i] += sign * (int64_t)(bits % DIGIT_BASE << position % DIGIT_BITS);
}

static void add_product(struct wide_sum *sum, struct product product)
{
	const uint64_t low = (UINT64_C(1) << HALF_BITS) - 1;
	unsigned position_a = 0;
	unsigned position_b = 0;
	uint64_t a = unpack(product.a, &position_a);
	uint64_t b = unpack(product.b, &position_b);
	unsigned position = position_a + position_b;
	int sign = (product.a < 0) == (product.b < 0) ? 1 : -1;

	add_bits(sum, sign, (a & low) * (b & low), position);
	add_bits(sum, sign, (a >> HALF_BITS) * (b & low) + (a & low) * (b >> HALF_BITS),
		 position + HALF_BITS);
	add_bits(sum, sign, (a >> HALF_BITS) * (b >> HALF_BITS), position + 2 * HALF_BITS);
}

/* Makes it zero, in just those digits that the products reach: usually a dozen. */
static void clear_sum(struct wide_sum *sum, const struct product *products, size_t count)
{
	sum->first = ARRAY_LENGTH(sum->digits);
	sum->end = 0;
	for (size_t i = 0; i < count; i++) {
		unsigned a = 0;
		unsigned b = 0;
		if (!unpack(products[i].a, &a) || !unpack(products[i].b, &b))
			continue;
		sum->first = MIN(sum->first, (a + b) / DIGIT_BITS);
		sum->end = MAX(sum->end, (a + b + 2 * HALF_BITS + 64) / DIGIT_BITS);
	}
	for (size_t i = sum->first; i < sum->end; i++)
		sum->digits[i] = 0;
}

static int sign_of_sum(const struct product *products, size_t count)
{
	struct wide_sum sum;
	int64_t carry = 0;
	bool remainder = false;

	clear_sum(&sum, products, count);
	for (size_t i = 0; i < count; i++)
		add_product(&sum, products[i]);
	for (size_t i = sum.first; i < sum.end; i++) {
		int64_t total = carry + sum.digits[i];
		int64_t digit = total & (DIGIT_BASE - 1);
		remainder |= digit != 0;
		carry = (total - digit) / DIGIT_BASE;
	}
	return carry < 0 ? -1 : carry > 0 || remainder;
}

/* Knuth's two-sum finds what the subtraction lost; an overflow makes that NaN. */
static bool difference_is_exact(double a, double b)
{
	double difference = a - b;
	double taken = a - difference;

	return (a - (difference + taken)) + (taken - b) == 0;
}

static bool step_is_exact(struct sight_point to, struct sight_point from)
{
	return difference_is_exact(to.x, from.x) && difference_is_exact(to.y, from.y);
}

/* Whether fma() can tell exactly what the product lost. */
static bool product_is_tame(double a, double b)
{
	return a == 0 || b == 0 || (fabs(a * b) > 0x1p-900 && fabs(a * b) < 0x1p900);
}

static int compare(double a, double b)
{
	return (a > b) - (a < b);
}

int sight_turn_in_doubt(struct sight_point pivot, struct sight_point a, struct sight_point b)
{
	struct sight_point to_a = sight_minus(a, pivot);
	struct sight_point to_b = sight_minus(b, pivot);

	if (sight_same_point(a, b) || sight_same_point(a, pivot) || sight_same_point(b, pivot))
		return 0;

	/* The usual doubt is a true zero on a grid, where the differences are exact. */
	if (step_is_exact(a, pivot) && step_is_exact(b, pivot) && product_is_tame(to_a.y, to_b.x) &&
	    product_is_tame(to_a.x, to_b.y)) {
		double left = to_a.y * to_b.x;
		double right = to_a.x * to_b.y;
		if (left != right)
			return compare(left, right);
		return compare(fma(to_a.y, to_b.x, -left), fma(to_a.x, to_b.y, -right));
	}

	const struct product products[] = {
		{a.y, b.x},  {-a.y, pivot.x}, {-pivot.y, b.x},
		{-a.x, b.y}, {a.x, pivot.y},  {pivot.x, b.y},
	};
	return sign_of_sum(products, ARRAY_LENGTH(products));
}

bool sight_nearer_than(struct sight_point a, struct sight_point b, double distance)
{
	struct sight_point step = sight_minus(a, b);
	double actual = sight_dot(step, step);
	double allowed = distance * distance;

	if (sight_sign_is_sure(actual - allowed, actual + allowed))
		return actual < allowed;

	const struct product products[] = {
		{a.x, a.x},  {-a.x, b.x}, {-a.x, b.x},           {b.x, b.x}, {a.y, a.y}, {b.y, b.y},
		{-a.y, b.y}, {-a.y, b.y}, {-distance, distance},
	};
	return sign_of_sum(products, ARRAY_LENGTH(products)) < 0;
}

/* Whether the closed interval between the wall's two values meets the open one of the line's. */
static bool intervals_meet(double wall_from, double wall_to, double line_from, double line_to)
{
	return line_from != line_to &&
	       sight_max(wall_from, wall_to) > sight_min(line_from, line_to) &&
	       sight_min(wall_from, wall_to) < sight_max(line_from, line_to);
}

bool sight_wall_blocks(const struct sight_segment *wall, const struct sight_segment *line)
{
	int from_side = sight_turn(line->from, line->to, wall->from);
	int to_side = sight_turn(line->from, line->to, wall->to);

	/* The wall meets the endless line in one point. Is that strictly between the ends? */
	if (from_side != to_side) {
		int eye_side = sight_turn(wall->from, wall->to, line->from);
		return eye_side * sight_turn(wall->from, wall->to, line->to) < 0;
	}
	return from_side == 0 &&
	       (intervals_meet(wall->from.x, wall->to.x, line->from.x, line->to.x) ||
		intervals_meet(wall->from.y, wall->to.y, line->from.y, line->to.y));
}
