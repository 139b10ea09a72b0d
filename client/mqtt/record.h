/* The daemon's records as JSON, in the types that `oozectl --json` gives them. */
#pragma once

#include "client/ooze.h"
#include "protocol/request.h"

/* Each returns a text to free, or NULL if memory ran out. */
char *record_to_json(enum request_id answered, const struct ooze_fields *fields);
char *event_to_json(const struct ooze_message *event);
