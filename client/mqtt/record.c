#include "client/mqtt/record.h"

#include "client/ctl/output/json.h"
#include "protocol/event.h"

static char *to_json(const struct option_table *types, const char *event,
		     const struct ooze_fields *fields)
{
	struct buffer json = {0};

	buffer_append_text(&json, "{");
	if (event)
		json_append_member(&json, types, "event", event);
	for (size_t i = 0; i < ooze_fields_count(fields); i++) {
		buffer_append_text(&json, event || i ? "," : "");
		json_append_member(&json, types, ooze_fields_key(fields, i),
				   ooze_fields_value(fields, i));
	}
	buffer_append_text(&json, "}");
	if (json.failed)
		buffer_finish(&json);
	return json.data;
}

char *record_to_json(enum request_id answered, const struct ooze_fields *fields)
{
	return to_json(&request_table[answered].answers, NULL, fields);
}

char *event_to_json(const struct ooze_message *event)
{
	const struct event_spec *spec = event_find(ooze_message_text(event));
	struct option_table types = {spec ? spec->fields : NULL, spec ? spec->field_count : 0};

	return to_json(&types, ooze_message_text(event), ooze_message_fields(event));
}
