/* The configuration: ooze.conf, its drop-in folder and --set, read and checked as a whole. */
#pragma once

#include "daemon/config/controls.h"
#include "daemon/config/images.h"
#include "daemon/config/trigger.h"
#include "daemon/output/settings.h"

#define SETTINGS_DEFAULT_PATH SYSCONFDIR "/ooze/ooze.conf"

/* All that was said under one heading, in any file. Its texts live as long as the settings. */
struct section {
	const struct section_kind *kind;
	const char *name;
	const char *origin;             /* where it first appeared, as FILE:LINE */
	unsigned number;                /* counts from 1 through the sections of all kinds */
	struct options options;         /* by its kind's table */
	struct option_set earlier;      /* those that its last heading did not give */
	struct value duration;          /* a timer's */
	struct configured_image *files; /* a picture's, in the settings' list */
	int file_count;

	/*
	 * Of a text, picture, box or gauge. Unless it was given, it says whether the section is
	 * pressable, follows a persistent [timer] or a countdown of the meter, or shares a panel
	 * with a timer or with anything protected.
	 */
	bool protected;
	bool protected_given;

	struct hours *hours;     /* a schedule's */
	struct trigger *trigger; /* these are a rule's */
	const char **requests;
	size_t request_count;
};

/* In the order in which their names first appeared. */
struct sections {
	struct section *items;
	size_t count;
	size_t capacity;
};

struct books_settings {
	int day_starts_s; /* after midnight */
	char currency[4]; /* empty unless it was given */
	bool semicolons;
};

struct settings {
	struct output_settings display;
	struct output_settings screen_outputs[LIMIT_SCREENS - 1]; /* of each of `screens` */
	struct sections screens;
	uint64_t memory_bytes;    /* 0 unless [limits] gives it */
	bool volatile_storage;    /* [storage] volatile: the state directory may be in RAM */
	struct buffer font_paths; /* those of [fonts], each ending in a newline */
	struct books_settings books;
	unsigned section_count;
	struct sections pointers;
	struct sections styles;
	struct sections timers;
	struct sections texts;
	struct sections pictures;
	struct sections boxes;
	struct sections gauges;
	struct sections devices;
	struct sections buttons;
	struct sections schedules;
	struct sections rules;
	struct configured_image *images; /* which `icon` and `image` then name */
	struct kept_text *kept;
};

/* Copies `text`, to be freed with the settings. */
char *settings_keep(struct settings *settings, const char *text);

void settings_destroy(struct settings *settings);

const struct section *sections_find(const struct sections *sections, const char *name);

/* A text option, or NULL if it was not given or is empty. */
const char *section_text(const struct section *section, size_t index);
