/* Builds settings from headings and keys, wherever they come from. */
#pragma once

#include "daemon/config/kinds.h"
#include "daemon/config/reader.h"

struct builder {
	struct settings *settings;
	const struct section_kind *kind; /* NULL before the first heading */
	struct section *section;         /* NULL for a kind that has no names */
	const char *origin;              /* of the last heading */
	const char *values[OPTIONS_MAX +
			   SECTION_KEYS_MAX]; /* by key, as given since the last heading */
};

/* Starts on new, empty settings, which the caller owns. */
void builder_init(struct builder *builder);

struct reader_sink builder_sink(struct builder *builder);
