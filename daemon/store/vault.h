/*
 * The state directory in use: the blocking side of the store. One thread at a time may call these,
 * and another may be in vault_ask() meanwhile.
 *
 * A write has succeeded only if the next start would find it. So around each commit the files are
 * looked up by their paths again. If they are no longer those that are open, or somebody else has
 * written to them, the directory is recovered as at a start before the answer is given.
 */
#pragma once

#include "daemon/store/recovery.h"
#include "daemon/store/takings.h"

struct vault;

struct vault *vault_create(const char *path);

/* Mirrors what is left, and leaves the three files of a clean stop. */
void vault_destroy(struct vault *vault);

/* Appends all rows but the takings. After a failure to write, it may have done so all the same. */
int vault_load(struct vault *vault, struct buffer *rows, struct problem *problem);

/*
 * One transaction. Fails with -ESTALE if the directory had to be taken back to an earlier state:
 * the next rows must then be `whole`, and say all that there is apart from the takings.
 */
int vault_write(struct vault *vault, const struct buffer *rows, bool whole,
		struct problem *problem);

/* Brings the mirror up to date, and repairs what is found wrong. May fail with -ESTALE too. */
int vault_mirror(struct vault *vault, struct problem *problem);

int vault_acknowledge(struct vault *vault, struct problem *problem);

bool vault_is_open(const struct vault *vault);
enum notice vault_notice(const struct vault *vault);
int64_t vault_last_taking(const struct vault *vault);

/* After -EBADMSG, the next vault_mirror() repairs the directory. */
int vault_ask(struct vault *vault, struct takings_query *query, struct problem *problem);
