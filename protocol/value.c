#include "protocol/value.h"

#include <stdio.h>
#include <string.h>

#include "common/text.h"
#include "protocol/color.h"
#include "protocol/duration.h"
#include "protocol/limit.h"

const char *const anchor_names[] = {
	"top-left", "top",         "top-right", "left",         "center",
	"right",    "bottom-left", "bottom",    "bottom-right", NULL,
};

static int refuse(struct problem *problem, const char *text, const char *wanted)
{
	return problem_set(problem, -EINVAL, "'%.64s' is not %s", text, wanted);
}

static int find_choice(const char *const *choices, const char *text)
{
	if (text_equal(text, "centre"))
		text = "center";
	for (int i = 0; choices[i]; i++)
		if (text_equal(choices[i], text))
			return i;
	return -1;
}

static struct nearest nearest_choice(const char *const *choices, const char *text)
{
	struct nearest nearest = {.word = text};

	for (; *choices; choices++)
		nearest_offer(&nearest, *choices);
	return nearest;
}

static int parse_boolean(const char *text, bool *boolean, struct problem *problem)
{
	static const char *const words[] = {"no", "yes", "false", "true", "off",
					    "on", "0",   "1",     NULL};
	int index = find_choice(words, text);

	*boolean = index % 2 == 1;
	return index < 0 ? refuse(problem, text, "yes or no") : 0;
}

bool value_is_flag(const struct field *field)
{
	return field->type == VALUE_BOOLEAN ||
	       (field->type == VALUE_CHOICE && strcmp(field->choices[0], "no") == 0);
}

static int parse_choice(const struct field *field, const char *text, int *choice,
			struct problem *problem)
{
	bool yes = false;

	*choice = find_choice(field->choices, text);
	if (*choice < 0 && value_is_flag(field) && parse_boolean(text, &yes, NULL) == 0)
		*choice = yes;
	if (*choice >= 0)
		return 0;

	struct nearest nearest = nearest_choice(field->choices, text);
	struct buffer all = {0};
	for (size_t i = 0; field->choices[i]; i++)
		buffer_printf(&all, "%s%s", i ? "|" : "", field->choices[i]);
	problem_set(problem, -EINVAL, "'%.64s' is not one of %s%s", text,
		    all.failed ? "the choices" : all.data, nearest_hint(&nearest, ""));
	buffer_finish(&all);
	return -EINVAL;
}

static int parse_choices(const struct field *field, const char *text, unsigned *chosen,
			 struct problem *problem)
{
	for (text += strspn(text, ", "); *text; text += strspn(text, ", ")) {
		size_t length = strcspn(text, ", ");
		char word[65];
		int choice = 0;

		snprintf(word, sizeof(word), "%.*s", (int)length, text);
		if (parse_choice(field, word, &choice, problem) < 0)
			return -EINVAL;
		*chosen |= 1U << choice;
		text += length;
	}
	return 0;
}

static int parse_number(const struct field *field, const char *text, double *number,
			struct problem *problem)
{
	const char *end = number_scan(text, field->type != VALUE_INTEGER, number);

	if (!end || *end)
		return refuse(problem, text, "a number");
	if (*number >= field->min && *number <= field->max)
		return 0;

	struct buffer range = {0};
	number_format(&range, field->min);
	buffer_append_text(&range, " to ");
	number_format(&range, field->max);
	problem_set(problem, -EINVAL, "'%.64s' is outside the range %s", text,
		    range.failed ? "allowed" : range.data);
	buffer_finish(&range);
	return -EINVAL;
}

static int parse_integer(const struct field *field, const char *text, int *integer,
			 struct problem *problem)
{
	double number = 0;
	int error = parse_number(field, text, &number, problem);

	if (error)
		return error;
	*integer = (int)number;
	return *integer == number ? 0 : refuse(problem, text, "a whole number");
}

/* Returns where the angle ends, which is at `stop`, or NULL. */
static const char *scan_angle(const char *text, char stop, double *degrees)
{
	const char *unit = number_scan(text, true, degrees);

	if (!unit)
		return NULL;
	const char *end = strchr(unit, stop);
	if (!end)
		return NULL;
	size_t length = (size_t)(end - unit);
	if (length > 0 && !text_equal_span(unit, length, "deg") &&
	    !text_equal_span(unit, length, "°"))
		return NULL;
	return end;
}

static int parse_span(const char *text, struct span *span, struct problem *problem)
{
	const char *colon = scan_angle(text, ':', &span->from);

	if (!colon || !scan_angle(colon + 1, '\0', &span->to))
		return refuse(problem, text, "two angles, such as -30:30");
	return 0;
}

static const char *scan_length(const char *text, bool comma, struct length *length)
{
	const char *end = number_scan(text + strspn(text, " "), comma, &length->amount);

	if (!end)
		return NULL;
	length->percent = *end == '%';
	end += length->percent;
	return end + strspn(end, " ");
}

static int check_lengths(const char *text, struct length a, struct length b,
			 struct problem *problem)
{
	if (a.amount > LIMIT_COORDINATE || a.amount < -LIMIT_COORDINATE ||
	    b.amount > LIMIT_COORDINATE || b.amount < -LIMIT_COORDINATE)
		return problem_set(problem, -E2BIG, "'%.64s' lies beyond 1e7", text);
	return 0;
}

static int parse_distance(const char *text, struct length *length, struct problem *problem)
{
	const char *end = scan_length(text, true, length);

	if (!end || *end || length->amount < 0)
		return refuse(problem, text, "a distance of 0 or more");
	return check_lengths(text, *length, *length, problem);
}

static int parse_point(const char *text, struct point *point, struct problem *problem)
{
	const char *comma = scan_length(text, false, &point->x);
	const char *end = comma && *comma == ',' ? scan_length(comma + 1, false, &point->y) : NULL;

	if (!end || *end)
		return refuse(problem, text, "a point, such as 320,240 or 50%,10%");
	return check_lengths(text, point->x, point->y, problem);
}

static int parse_place(const char *text, struct place *place, struct problem *problem)
{
	if (strchr(text, ','))
		return parse_point(text, &place->point, problem);

	int index = find_choice(anchor_names, text);
	if (index < 0)
		return problem_set(problem, -EINVAL,
				   "'%.64s' is neither a point X,Y nor a place, such as '%s'", text,
				   nearest_choice(anchor_names, text).best);
	int row = index / 3;
	place->anchor = (enum anchor)(index + 1);
	place->point = (struct point){{50.0 * (index % 3), true}, {50.0 * row, true}};
	return 0;
}

static int parse_size(const char *text, struct size *size, struct problem *problem)
{
	if (text_equal(text, "full")) {
		*size = (struct size){{100, true}, {100, true}, .full = true};
		return 0;
	}

	const char *end = scan_length(text, true, &size->width);

	size->height = size->width;
	if (end && (*end == 'x' || *end == 'X'))
		end = scan_length(end + 1, true, &size->height);
	if (!end || *end || size->width.amount <= 0 || size->height.amount <= 0)
		return refuse(problem, text, "a size above 0, such as 96, 120x48, 12% or full");
	return check_lengths(text, size->width, size->height, problem);
}

static int parse_dimensions(const struct field *field, const char *text,
			    struct dimensions *dimensions, struct problem *problem)
{
	struct size size;

	if (text[strspn(text, "0123456789xX")] || !strpbrk(text, "xX") ||
	    parse_size(text, &size, NULL) == -EINVAL)
		return refuse(problem, text, "a width and a height, such as 320x240");
	if (size.width.amount > field->max || size.height.amount > field->max)
		return problem_set(problem, -E2BIG, "'%.64s' is larger than %dx%d", text,
				   (int)field->max, (int)field->max);
	*dimensions = (struct dimensions){(int)size.width.amount, (int)size.height.amount};
	return 0;
}

static int parse_duration(const struct field *field, const char *text, int64_t *duration_ns,
			  struct problem *problem)
{
	bool is_time = field->or_time && *text == '@';
	int error = duration_parse(is_time ? "0" : text, duration_ns, problem);

	if (!error && *duration_ns < 0 && field->min >= 0)
		return refuse(problem, text, "a duration of 0 or more");
	return error;
}

static int check_name(const char *text, bool pattern, struct problem *problem)
{
	size_t length = strlen(text);
	bool valid = length >= 1 && length <= LIMIT_NAME_BYTES && *text != '-' &&
		     !strpbrk(text, pattern ? ",=\"\x7f" : "*,=\"\x7f") &&
		     text_is_utf8(text, length);

	for (size_t i = 0; valid && i < length; i++)
		valid = (unsigned char)text[i] > ' ';
	if (!valid)
		return refuse(
			problem, text,
			"a name: 1 to 64 bytes, with no space, no leading - and none of *,=\"");
	return 0;
}

static int check_text(const struct field *field, const char *text, struct problem *problem)
{
	size_t length = strlen(text);

	if ((double)length > field->max)
		return problem_set(problem, -E2BIG, "the text is longer than %d bytes",
				   (int)field->max);
	return text_is_utf8(text, length) ? 0 : refuse(problem, text, "UTF-8 text");
}

static bool is_option(const struct field *field)
{
	return field->name[0] >= 'a' && field->name[0] <= 'z';
}

static int parse(const struct field *field, const char *text, struct value *value,
		 struct problem *problem)
{
	switch (field->type) {
	case VALUE_BOOLEAN:
		return parse_boolean(text, &value->boolean, problem);
	case VALUE_INTEGER:
		return parse_integer(field, text, &value->integer, problem);
	case VALUE_NUMBER:
		return parse_number(field, text, &value->number, problem);
	case VALUE_DISTANCE:
		return parse_distance(text, &value->length, problem);
	case VALUE_ANGLE:
		if (!scan_angle(text, '\0', &value->number))
			return refuse(problem, text, "an angle in degrees");
		return 0;
	case VALUE_SPAN:
		return parse_span(text, &value->span, problem);
	case VALUE_DURATION:
		return parse_duration(field, text, &value->duration_ns, problem);
	case VALUE_POINT:
		return parse_point(text, &value->point, problem);
	case VALUE_PLACE:
		return parse_place(text, &value->place, problem);
	case VALUE_SIZE:
		return parse_size(text, &value->size, problem);
	case VALUE_DIMENSIONS:
		return parse_dimensions(field, text, &value->dimensions, problem);
	case VALUE_COLOR:
		return color_parse(text, &value->color, problem);
	case VALUE_CHOICE:
		return parse_choice(field, text, &value->choice, problem);
	case VALUE_CHOICES:
		return parse_choices(field, text, &value->chosen, problem);
	case VALUE_NAME:
		return *text == '\0' && is_option(field) ? 0 : check_name(text, false, problem);
	case VALUE_PATTERN:
		return check_name(text, true, problem);
	case VALUE_TEXT:
		return check_text(field, text, problem);
	case VALUE_SUBJECT:
		return strchr(text, ',') ? parse_point(text, &value->point, problem)
					 : check_name(text, false, problem);
	}
	return -EINVAL;
}

int value_parse(const struct field *field, const char *text, struct value *value,
		struct problem *problem)
{
	struct value parsed;

	memset(&parsed, 0, sizeof(parsed));
	parsed.text = text;
	int error = parse(field, text, &parsed, problem);
	if (!error)
		*value = parsed;
	return error;
}

static int side_in_pixels(struct length length, double whole, double scale)
{
	double side = length.percent ? length_resolve(length, whole) : length.amount * scale;

	return side < 1 ? 1 : side < LIMIT_COORDINATE ? (int)(side + 0.5) : (int)LIMIT_COORDINATE;
}

struct dimensions size_in_pixels(struct size size, double width, double height, double scale)
{
	double shorter = width < height ? width : height;

	return (struct dimensions){
		side_in_pixels(size.width, size.full ? width : shorter, scale),
		side_in_pixels(size.height, size.full ? height : shorter, scale)};
}
