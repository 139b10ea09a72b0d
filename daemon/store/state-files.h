/*
 * The state directory in use: the blocking side of the store. One thread at a time may call these,
 * and another may be in state_files_read() meanwhile.
 *
 * A write has succeeded only if the next start would find it. So around each commit the files are
 * looked up by their paths. If they are not as we left them, they are opened again as at a start;
 * and unless they then hold what the daemon has, they are left alone until a restart.
 */
#pragma once

#include "daemon/store/backup.h"
#include "daemon/store/recovery.h"

struct state_report {
	struct head head;       /* of what the daemon has read or written */
	struct problem failure; /* why a coin could not be stored now */
	enum notice notice;
	bool open;
	bool refused; /* the failure lasts until a restart */
	bool loses_spent_time;
};

struct state_files;

struct state_files *state_files_create(const char *path);

/* Mirrors what is left, and leaves the files of a clean stop. */
void state_files_destroy(struct state_files *files);

const struct state_report *state_files_report(struct state_files *files);

/* Appends the rows that a start loads. On a disk that takes no change, it does so all the same. */
void state_files_load(struct state_files *files, struct buffer *rows);

/* Leaves the directory alone from now on, for this reason. Returns -EIO. */
int state_files_refuse(struct state_files *files, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Each is one transaction. */
int state_files_write(struct state_files *files, const struct buffer *rows,
		      struct problem *problem);
int state_files_restore(struct state_files *files, const struct buffer *rows,
			struct restore *restore, struct problem *problem);

int state_files_find_once(struct state_files *files, const struct buffer *keys,
			  struct buffer *found, struct problem *problem);

/* Writes the timers' rows if the disk takes them, and otherwise their time to the reserve. */
void state_files_probe(struct state_files *files, const struct buffer *timers);

/* Brings the mirror up to date, and repairs what is found wrong. */
void state_files_mirror(struct state_files *files);

int state_files_acknowledge(struct state_files *files, struct problem *problem);

/* `db` is a connection of its own, or NULL if nothing was ever stored. */
typedef int (*database_reader)(sqlite3 *db, void *data, struct problem *problem);

/* After -EBADMSG, the next state_files_mirror() repairs the directory. */
int state_files_read(struct state_files *files, database_reader read, void *data,
		     struct problem *problem);
