/* Builds settings from headings and keys, wherever they come from. */
#pragma once

#include "daemon/config/reader.h"
#include "daemon/config/settings.h"

struct builder {
	struct settings *settings;
	const struct section_kind *kind;     /* NULL before the first heading */
	struct section *section;             /* NULL in [display] and [limits] */
	const char *origin;                  /* of the last heading */
	const char *values[OPTIONS_MAX + 1]; /* by key, as given since the last heading */
};

/* Starts on new, empty settings, which the caller owns. */
void builder_init(struct builder *builder);

struct reader_sink builder_sink(struct builder *builder);

/* The checks that must wait until every file has been read. */
int builder_check(const struct builder *builder, struct problem *problem);
