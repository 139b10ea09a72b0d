/* Values back into words. */
#include <inttypes.h>

#include "protocol/value.h"
#include "protocol/words.h"

static void format_length(struct buffer *buffer, struct length length)
{
	number_format(buffer, length.amount);
	if (length.percent)
		buffer_append_text(buffer, "%");
}

static void format_pair(struct buffer *buffer, struct length first, const char *between,
			struct length second)
{
	format_length(buffer, first);
	buffer_append_text(buffer, between);
	format_length(buffer, second);
}

static void format_duration(struct buffer *buffer, int64_t duration_ns)
{
	unsigned decimals = 9;

	for (; decimals > 0 && duration_ns % 10 == 0; decimals--)
		duration_ns /= 10;
	number_format_fixed(buffer, duration_ns, decimals);
}

static void format_place(struct buffer *buffer, const struct place *place)
{
	if (place->anchor == ANCHOR_NONE)
		format_pair(buffer, place->point.x, ",", place->point.y);
	else
		buffer_append_text(buffer, anchor_names[place->anchor - 1]);
}

static void format_choices(struct buffer *buffer, const char *const *choices, unsigned chosen)
{
	if (!chosen)
		words_quote(buffer, "");
	for (; chosen; chosen >>= 1, choices++)
		if (chosen & 1)
			buffer_printf(buffer, "%s%s", *choices, chosen > 1 ? "," : "");
}

void value_format(const struct field *field, const struct value *value, struct buffer *buffer)
{
	switch (field->type) {
	case VALUE_BOOLEAN:
		buffer_append_text(buffer, value->boolean ? "yes" : "no");
		break;
	case VALUE_INTEGER:
		number_format_integer(buffer, value->integer);
		break;
	case VALUE_NUMBER:
	case VALUE_ANGLE:
		number_format(buffer, value->number);
		break;
	case VALUE_DISTANCE:
		format_length(buffer, value->length);
		break;
	case VALUE_SPAN:
		format_pair(buffer, (struct length){value->span.from, false}, ":",
			    (struct length){value->span.to, false});
		break;
	case VALUE_DURATION:
		format_duration(buffer, value->duration_ns);
		break;
	case VALUE_POINT:
		format_pair(buffer, value->point.x, ",", value->point.y);
		break;
	case VALUE_PLACE:
		format_place(buffer, &value->place);
		break;
	case VALUE_SIZE:
		if (value->size.full)
			buffer_append_text(buffer, "full");
		else
			format_pair(buffer, value->size.width, "x", value->size.height);
		break;
	case VALUE_DIMENSIONS:
		buffer_printf(buffer, "%dx%d", value->dimensions.width, value->dimensions.height);
		break;
	case VALUE_COLOR:
		buffer_printf(buffer, "#%08" PRIx32, value->color);
		break;
	case VALUE_CHOICE:
		buffer_append_text(buffer, field->choices[value->choice]);
		break;
	case VALUE_CHOICES:
		format_choices(buffer, field->choices, value->chosen);
		break;
	case VALUE_NAME:
	case VALUE_PATTERN:
	case VALUE_TEXT:
	case VALUE_SUBJECT:
		words_quote(buffer, value->text);
		break;
	}
}

const char *value_placeholder(enum value_type type)
{
#define PLACEHOLDER(type, word) [VALUE_##type] = (word),
	static const char *const placeholders[] = {VALUE_PLACEHOLDERS(PLACEHOLDER)};

	return placeholders[type];
}
