/* Between the scene and the rows that store it: persistent timers, their IDs, icons and spaces. */
#pragma once

#include <time.h>

#include "daemon/scene/scene.h"
#include "daemon/store/rows.h"

/* Brings back what the rows hold. What cannot be understood is logged, and costs nothing else. */
void records_restore(struct scene *scene, const struct buffer *rows);

/* The timers' own rows as they stand now, which is all that time and input change. */
void records_of_timers(const struct scene *scene, struct buffer *rows);

/* Rows that make a database agree with the scene, whatever it held, apart from its takings. */
void records_of_everything(const struct scene *scene, struct buffer *rows);

/* Where the images and spaces stood when a transaction began. */
struct records_mark {
	uint64_t image_serial;
	uint64_t space_revision;
};

struct records_mark records_mark(const struct scene *scene);

/* What the transaction has changed since then, by the timers' journal. */
void records_of_change(const struct scene *scene, struct records_mark mark, struct buffer *rows);

/* The journal's takings, without ids. Returns how many. */
size_t records_of_takings(const struct scene *scene, const char *source, time_t time,
			  struct buffer *rows);
