#include "daemon/scene/option-slots.h"

#include "protocol/field.h"

#define VALUE_OFFSET offsetof(struct value, boolean)

static bool is_text(const struct field *field)
{
	return field->type == VALUE_NAME || field->type == VALUE_PATTERN ||
	       field->type == VALUE_TEXT;
}

struct option_set option_slots_keep(const struct option_slot *slots,
				    const struct option_table *table, void *kept,
				    const struct options *options)
{
	struct option_set given = {0};

	for (const struct option_slot *slot = slots; slot->size; slot++) {
		const struct value *value = options_get(options, slot->option);
		char *member = (char *)kept + slot->offset;

		if (!value)
			continue;
		if (is_text(&table->fields[slot->option]))
			strncpy(member, value->text, slot->size - 1);
		else
			memcpy(member, (const char *)value + VALUE_OFFSET, slot->size);
		option_set_add(&given, slot->option);
	}
	return given;
}

void option_slots_format(const struct option_slot *slots, const struct option_table *table,
			 const void *kept, struct option_set given, struct buffer *buffer)
{
	for (const struct option_slot *slot = slots; slot->size; slot++) {
		const struct field *field = &table->fields[slot->option];
		struct value value = {.text = (const char *)kept + slot->offset};

		if (!option_set_has(given, slot->option))
			continue;
		if (!is_text(field))
			memcpy((char *)&value + VALUE_OFFSET, value.text, slot->size);
		field_key(buffer, field->name);
		value_format(field, &value, buffer);
	}
}
