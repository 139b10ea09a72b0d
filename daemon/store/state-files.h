/*
 * The state directory in use: the blocking side of the store. One thread at a time may call these,
 * and another may be in state_files_ask() meanwhile.
 *
 * A write has succeeded only if the next start would find it. So around each commit the files are
 * looked up by their paths again. If they are no longer those that are open, or somebody else has
 * written to them, the directory is recovered as at a start before the answer is given.
 */
#pragma once

#include "daemon/store/recovery.h"
#include "daemon/store/takings.h"

struct state_files;

struct state_files *state_files_create(const char *path);

/* Mirrors what is left, and leaves the three files of a clean stop. */
void state_files_destroy(struct state_files *files);

/* Appends all rows but the takings. After a failure to write, it may have done so all the same. */
int state_files_load(struct state_files *files, struct buffer *rows, struct problem *problem);

/*
 * One transaction. Fails with -ESTALE if the directory had to be taken back to an earlier state:
 * the next rows must then be `whole`, and say all that there is apart from the takings.
 */
int state_files_write(struct state_files *files, const struct buffer *rows, bool whole,
		      struct problem *problem);

/* Brings the mirror up to date, and repairs what is found wrong. May fail with -ESTALE too. */
int state_files_mirror(struct state_files *files, struct problem *problem);

int state_files_acknowledge(struct state_files *files, struct problem *problem);

bool state_files_is_open(const struct state_files *files);
enum notice state_files_notice(const struct state_files *files);
int64_t state_files_last_taking(const struct state_files *files);

/* After -EBADMSG, the next state_files_mirror() repairs the directory. */
int state_files_ask(struct state_files *files, struct takings_query *query,
		    struct problem *problem);
