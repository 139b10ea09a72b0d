/* Between the scene and the rows that store it: persistent timers, their IDs, icons and spaces. */
#pragma once

#include "daemon/scene/timer/journal.h"
#include "daemon/store/rows.h"

/* Brings back what the rows hold. What cannot be understood is logged, and costs nothing else. */
void records_load(struct scene *scene, const struct buffer *rows);

/* Tells the timers of the IDs that the store has found. */
void records_load_once_ids(struct scene *scene, const struct buffer *rows);

/* The timers' own rows as they stand now, which is all that time and input change. */
void records_of_timers(const struct scene *scene, struct buffer *rows);

/* The games and visits that have ended since the last call, and those that have not. */
void records_take_ended_usage(struct scene *scene, struct buffer *rows);
void records_of_open_usage(const struct scene *scene, struct buffer *rows);

/* What the journal's changes have done, with their takings. `date_ns` counts from 1970. */
void records_of_changes(const struct scene *scene, const struct journal *journal,
			const char *source, int64_t date_ns, struct buffer *rows);

/* All the images and spaces that persistent timers name, and no others. */
void records_of_references(const struct scene *scene, struct buffer *rows);

/* How far the images and spaces had changed. */
struct records_mark {
	uint64_t image_serial;
	uint64_t space_revision;
};

struct records_mark records_mark(const struct scene *scene);

/* Those of them that have been replaced since then. */
void records_of_references_since(const struct scene *scene, struct records_mark mark,
				 struct buffer *rows);

/* A mark of scene/schedule/periods.h. */
void records_of_period(const char *rule, const char *period, bool is_open, struct buffer *rows);

struct taking {
	const char *kind;
	const char *timer;
	int64_t change_ns;
	const char *value; /* these two may be NULL */
	const char *once;
};

void records_of_taking(const struct taking *taking, const char *source, int64_t date_ns,
		       struct buffer *rows);
