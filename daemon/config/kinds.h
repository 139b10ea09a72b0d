/* The kinds of section, and the keys that each takes. */
#pragma once

#include "daemon/config/settings.h"

#define SECTION_KEYS_MAX 16

struct assignment {
	struct settings *settings;
	struct section *section; /* NULL for a kind that has no names */
	const char *origin;      /* of its heading */
	const char *text;        /* kept with the settings; empty for a bare key */
	bool is_bare;
	bool is_first; /* of this key under its heading */
};

/* A key that is not an option of a request. */
struct section_key {
	const char *name;
	int (*set)(const struct assignment *assignment, struct problem *problem);
	bool repeats;
};

struct section_kind {
	const char *name;
	size_t offset; /* of its list in the settings */
	size_t limit;  /* 0 for a kind that has no names, and so no list */
	const struct option_table *table;
	int (*refine)(size_t index, struct value *value, struct problem *problem);
	const struct section_key *keys; /* NULL, or ending in one with no name */
	bool display;                   /* its keys are those of the output's settings */
	bool drawn;                     /* its table begins with the options of placement */
};

/* Ends in one with no name. */
extern const struct section_kind section_kinds[];

static inline struct sections *settings_list(const struct settings *settings,
					     const struct section_kind *kind)
{
	return (void *)((char *)settings + kind->offset);
}

/* Visits every section that has a name. `break` leaves only the sections of one kind. */
#define FOR_EACH_SECTION(section_, settings)                                                       \
	for (const struct section_kind *kind_ = section_kinds; kind_->name; kind_++)               \
		for (size_t i_ = 0; kind_->limit && i_ < settings_list(settings, kind_)->count;    \
		     i_++)                                                                         \
			for (struct section *section_ =                                            \
				     &settings_list(settings, kind_)->items[i_];                   \
			     section_; section_ = NULL)

/* Reads an image file, and makes the option `icon` name it. */
int section_set_icon(struct settings *settings, struct section *section, const char *origin,
		     const char *path, struct problem *problem);

/* Decodes a picture's files, once its size is known, and makes the option `image` name them. */
int section_decode_files(struct settings *settings, struct section *section,
			 struct problem *problem);

/* The section's own value for an option, by its key; NULL if it gives none. */
const struct value *section_value(const struct section *section, const char *key);

/* The section that gives one an option: itself, or one of its styles. NULL if none does. */
const struct section *section_giver(const struct settings *settings, const struct section *section,
				    const char *key);

/* The value that it gives. */
const struct value *section_inherited(const struct settings *settings,
				      const struct section *section, const char *key);

/* That value's text, or an empty one. */
const char *section_inherited_text(const struct settings *settings, const struct section *section,
				   const char *key);
