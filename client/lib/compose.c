/* Arguments and options into a line, such that nothing in them can be read as more than it is. */
#include <math.h>
#include <string.h>

#include "client/lib/internal.h"
#include "protocol/field.h"

void line_begin(struct ooze *ooze, enum request_id id)
{
	buffer_truncate(&ooze->line, 0);
	ooze->line_problem.error = 0;
	if (id < REQUEST_COUNT)
		buffer_append_text(&ooze->line, request_table[id].name);
}

void line_fault(struct ooze *ooze, int error, const char *why)
{
	if (!ooze->line_problem.error)
		problem_set(&ooze->line_problem, error, "%s", why);
}

void line_check_answer(struct ooze *ooze, const void *answer)
{
	if (answer && ooze->flags & OOZE_NONBLOCK)
		line_fault(ooze, -EINVAL, "with OOZE_NONBLOCK the answer goes to the handler");
}

static bool check_name(struct ooze *ooze, const char *name)
{
	static const struct field pattern = {.name = "NAME", .type = VALUE_PATTERN};
	struct problem problem;
	struct value value;

	if (value_parse(&pattern, name ? name : "", &value, &problem) == 0)
		return true;
	line_fault(ooze, problem.error, problem.message);
	return false;
}

void line_name(struct ooze *ooze, const char *name)
{
	if (!check_name(ooze, name))
		return;
	buffer_append_text(&ooze->line, " ");
	buffer_append_text(&ooze->line, name);
}

static bool check_finite(struct ooze *ooze, double number)
{
	if (!isfinite(number))
		line_fault(ooze, -EINVAL, "a number is NaN or infinite");
	return isfinite(number);
}

static void append_number(struct ooze *ooze, double number)
{
	if (check_finite(ooze, number))
		number_format(&ooze->line, number);
}

static void append_seconds(struct ooze *ooze, double seconds)
{
	double duration_ns = seconds * (double)NS_PER_SECOND;

	if (!check_finite(ooze, seconds))
		return;
	if (fabs(duration_ns) > (double)LIMIT_DURATION_NS)
		line_fault(ooze, -E2BIG, "a duration is longer than 400 days");
	else
		number_format_fixed(&ooze->line, (int64_t)(duration_ns + copysign(0.5, seconds)),
				    9);
}

static void append_point(struct ooze *ooze, double x, double y)
{
	append_number(ooze, x);
	buffer_append_text(&ooze->line, ",");
	append_number(ooze, y);
}

void line_word(struct ooze *ooze, const char *word)
{
	if (!word || strchr(word, '='))
		line_fault(ooze, -EINVAL, "an argument is NULL, or has an = as only an option may");
	buffer_append_text(&ooze->line, " ");
	words_quote(&ooze->line, word ? word : "");
}

void line_number(struct ooze *ooze, double number)
{
	buffer_append_text(&ooze->line, " ");
	append_number(ooze, number);
}

void line_dimensions(struct ooze *ooze, int width, int height)
{
	buffer_printf(&ooze->line, " %dx%d", width, height);
}

void line_seconds(struct ooze *ooze, double seconds)
{
	buffer_append_text(&ooze->line, " ");
	append_seconds(ooze, seconds);
}

void line_point(struct ooze *ooze, double x, double y)
{
	buffer_append_text(&ooze->line, " ");
	append_point(ooze, x, y);
}

size_t line_points(struct ooze *ooze, const struct ooze_point *points, size_t first, size_t count)
{
	size_t taken = count - first < LINE_POINTS_MAX ? count - first : LINE_POINTS_MAX;

	if (!points || count == 0)
		line_fault(ooze, -EINVAL, "there are no points");
	for (size_t i = first; points && i < first + taken; i++)
		line_point(ooze, points[i].x, points[i].y);
	return points ? taken : 0;
}

static void append_option(struct ooze *ooze, const struct ooze_option *option)
{
	if (!check_name(ooze, option->key))
		return;
	field_key(&ooze->line, option->key);
	if (option->type == OOZE_OPTION_TEXT && option->text)
		words_quote(&ooze->line, option->text);
	else if (option->type == OOZE_OPTION_NUMBER)
		append_number(ooze, option->x);
	else if (option->type == OOZE_OPTION_SECONDS)
		append_seconds(ooze, option->x);
	else if (option->type == OOZE_OPTION_POINT)
		append_point(ooze, option->x, option->y);
	else
		line_fault(ooze, -EINVAL, "an option has no value, or one of an unknown type");
}

void line_options(struct ooze *ooze, const struct ooze_option *options)
{
	for (; options && options->key; options++)
		append_option(ooze, options);
}

int line_end(struct ooze *ooze)
{
	if (ooze->line.length > LIMIT_LINE_BYTES)
		line_fault(ooze, -E2BIG, "the line is longer than 64 KiB");
	buffer_append_text(&ooze->line, "\n");
	if (ooze->line.failed)
		line_fault(ooze, -ENOMEM, "out of memory");
	if (!ooze->line_problem.error)
		return 0;
	ooze->problem = ooze->line_problem;
	return batch_refuse(ooze);
}
