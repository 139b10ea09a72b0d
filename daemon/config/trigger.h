/* A rule's `on`: an event's type, a pattern for its name, and the fields that must match. */
#pragma once

#include "protocol/event.h"
#include "protocol/words.h"

#define TRIGGER_FIELDS_MAX 8

struct trigger {
	enum event_type type;
	const char *pattern; /* NULL until it is given */
	struct trigger_field {
		const struct field *field;
		struct value value;
	} fields[TRIGGER_FIELDS_MAX];
	size_t field_count;
};

/* The trigger points into `text`, which is changed. */
int trigger_parse(struct trigger *trigger, char *text, struct problem *problem);

/* Whether the words, each KEY=VALUE, have the fields that it asks for. */
bool trigger_matches_fields(const struct trigger *trigger, const struct words *words);

static inline bool trigger_is_on_schedule(const struct trigger *trigger)
{
	return trigger->type == EVENT_SCHEDULE_BEGAN || trigger->type == EVENT_SCHEDULE_ENDED;
}
