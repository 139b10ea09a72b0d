#include "daemon/config/trigger.h"

#include <string.h>

#include "common/clock.h"
#include "common/text.h"
#include "daemon/store/decimal.h"
#include "protocol/options.h"

static const struct field pattern_field = {.name = "NAME", .type = VALUE_PATTERN};

static int parse_type(struct trigger *trigger, const char *word, struct problem *problem)
{
	struct nearest nearest = {.word = word};

	for (trigger->type = 0; trigger->type < EVENT_COUNT; trigger->type++) {
		if (event_table[trigger->type].internal)
			continue;
		if (text_equal(word, event_table[trigger->type].name))
			return 0;
		nearest_offer(&nearest, event_table[trigger->type].name);
	}
	return problem_set(problem, -EINVAL, "unknown event '%.64s'%s", word,
			   nearest_hint(&nearest, ""));
}

static bool is_money(const struct field *field)
{
	return strcmp(field->name, "value") == 0;
}

static bool is_matched_as_text(const struct field *field)
{
	return field->type != VALUE_DURATION && field->type != VALUE_BOOLEAN &&
	       field->type != VALUE_INTEGER && !is_money(field);
}

/* An event's own fields have no range. */
static int parse_number(const struct field *field, const char *text, struct value *value,
			struct problem *problem)
{
	struct field unbounded = {.type = field->type, .min = -1e9, .max = 1e9};
	struct decimal decimal;

	if (!is_money(field))
		return value_parse(&unbounded, text, value, problem);
	if (decimal_parse(text, &decimal, problem))
		return -EINVAL;
	value->duration_ns = decimal.whole * NS_PER_SECOND + decimal.billionths;
	return 0;
}

static int parse_field(struct trigger *trigger, char *word, struct problem *problem)
{
	const struct event_spec *spec = &event_table[trigger->type];
	const struct option_table table = {.fields = spec->fields, .count = spec->field_count};
	struct nearest nearest = {.word = strsep(&word, "=")};
	int index = options_find(&table, nearest.word, strlen(nearest.word));

	for (size_t i = 0; i < table.count; i++)
		nearest_offer(&nearest, table.fields[i].name);
	if (index < 0 || text_equal(nearest.word, "time"))
		return problem_set(problem, -EINVAL, "%s has no field '%.64s' to match%s",
				   spec->name, nearest.word,
				   index < 0 ? nearest_hint(&nearest, "") : "");
	if (text_equal(nearest.word, "name"))
		return problem_set(problem, -EINVAL, "give the name by itself, as in: %s %.64s",
				   spec->name, word);
	if (trigger->field_count == TRIGGER_FIELDS_MAX)
		return problem_set(problem, -E2BIG, "there are more than %d fields",
				   TRIGGER_FIELDS_MAX);

	struct trigger_field *wanted = &trigger->fields[trigger->field_count++];
	*wanted = (struct trigger_field){&table.fields[index], {.text = word}};
	return is_matched_as_text(wanted->field)
		       ? 0
		       : parse_number(wanted->field, word, &wanted->value, problem);
}

int trigger_parse(struct trigger *trigger, char *text, struct problem *problem)
{
	struct words words = {0};
	int error = words_split(&words, text, strlen(text), problem);

	*trigger = (struct trigger){.pattern = "*"};
	if (!error)
		error = parse_type(trigger, words.count ? words.items[0] : "", problem);
	for (size_t i = 1; !error && i < words.count; i++) {
		if (strchr(words.items[i], '=')) {
			error = parse_field(trigger, words.items[i], problem);
		} else if (i == 1) {
			trigger->pattern = words.items[i];
			error = value_parse(&pattern_field, words.items[i], &(struct value){0},
					    problem);
		} else {
			error = problem_set(problem, -EINVAL, "'%.64s' is not FIELD=VALUE",
					    words.items[i]);
		}
	}
	words_finish(&words);
	return error;
}

static bool matches(const struct trigger_field *wanted, const char *text)
{
	struct value value;

	if (is_matched_as_text(wanted->field))
		return text_match(wanted->value.text, text);
	if (parse_number(wanted->field, text, &value, NULL))
		return false;
	if (wanted->field->type == VALUE_BOOLEAN)
		return value.boolean == wanted->value.boolean;
	return wanted->field->type == VALUE_INTEGER
		       ? value.integer == wanted->value.integer
		       : value.duration_ns == wanted->value.duration_ns;
}

bool trigger_matches_fields(const struct trigger *trigger, const struct words *words)
{
	for (size_t i = 0; i < trigger->field_count; i++) {
		const char *key = trigger->fields[i].field->name;
		size_t length = strlen(key);
		bool found = false;

		for (size_t at = 0; at < words->count && !found; at++)
			found = strncmp(words->items[at], key, length) == 0 &&
				words->items[at][length] == '=' &&
				matches(&trigger->fields[i], words->items[at] + length + 1);
		if (!found)
			return false;
	}
	return true;
}
