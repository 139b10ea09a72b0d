/*
 * Finds out what a state directory holds, and makes it whole: at every start, and when damage
 * is found under the daemon. These calls block.
 *
 * A whole directory has the database, its mirror and the marker `timers`. Nothing that was found is
 * ever overwritten: what is damaged is set aside. Each new file is made under another name and then
 * renamed, so after a power cut at any point the next start does the same again.
 */
#pragma once

#include "daemon/store/database.h"

extern const char *const copy_file_names[COPY_COUNT];

/* What `status` says until it is acknowledged. Each is a file of that name, which says why. */
enum notice {
	NOTICE_NONE,
	NOTICE_RECOVERED, /* a file was damaged or missing, and no change is known to be lost */
	NOTICE_DAMAGED,   /* something is lost */
	NOTICE_COUNT
};

extern const char *const notice_names[NOTICE_COUNT];

struct state_directory {
	char *path;
	char *paths[COPY_COUNT];
	int fd;
	enum notice notice;
};

/* Logs it, and leaves its file. */
void notice_raise(struct state_directory *directory, enum notice notice, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
int notice_clear(struct state_directory *directory);

enum marker {
	MARKER_MISSING,
	MARKER_RIGHT,
	MARKER_FORMAT_2,
	MARKER_WRONG,
	MARKER_FORMAT_1,
};

struct finding {
	int error; /* 0 if the file is whole, -ENOENT, or as schema.h says */
	struct problem problem;
	struct head head;
	int format;
};

struct inspection {
	enum marker marker;
	struct finding copies[COPY_COUNT];
	int best; /* the latest copy that is whole, or -1 */

	/* Of format 1, if that is what counts. */
	bool migrates;
	bool mended;
	int lost_icons;
	struct buffer old_text;
	struct buffer old_rows;
};

/* Only reads. Fails if the directory holds what must be left alone. Finish the inspection either
 * way.
 */
int inspection_make(struct inspection *inspection, struct state_directory *directory,
		    struct problem *problem);
void inspection_finish(struct inspection *inspection);

/* Whether the directory has nothing of ours at all. */
bool inspection_is_empty(const struct inspection *inspection);

/* Appends the rows that a start loads, of format 1 or of the best copy. */
int inspection_read(const struct inspection *inspection, const struct state_directory *directory,
		    struct buffer *rows, struct problem *problem);

/* Afterwards both copies are whole, though the mirror may be behind, and either in format 2. */
int recovery_repair(const struct inspection *inspection, struct state_directory *directory,
		    struct problem *problem);

/* Makes the mirror anew, when it is whole by itself but cannot follow the database. */
int recovery_replace_mirror(struct state_directory *directory, struct problem *problem);
