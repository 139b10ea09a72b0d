/* Short ways to read a reply, for the programs of this tree. */
#pragma once

#include <string.h>

#include "client/ooze.h"

/* The fields of the last reply's closing line. */
static inline const struct ooze_fields *reply_fields(const struct ooze *ooze)
{
	return ooze_message_fields(ooze_reply(ooze));
}

/* Empty if it is missing. */
static inline const char *fields_text(const struct ooze_fields *fields, const char *key)
{
	return ooze_fields_text(fields, key) ?: "";
}

static inline bool fields_have(const struct ooze_fields *fields, const char *key, const char *value)
{
	return strcmp(fields_text(fields, key), value) == 0;
}
