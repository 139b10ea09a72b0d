/* The file has a digest of the rest XOR the total, a line `NAME NANOSECONDS` for each, and a NUL.
 */
#include "daemon/store/reserve.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/digest.h"
#include "daemon/memory.h"
#include "daemon/store/disk.h"
#include "protocol/limit.h"

#define RESERVE_NAME "reserve"

enum {
	RESERVE_BYTES = 65536, /* over 700 timers with the longest names */
	DIGEST_DIGITS = 16
};

void reserve_create(int directory)
{
	struct stat file;

	if (fstatat(directory, RESERVE_NAME, &file, 0) == 0 && file.st_size == RESERVE_BYTES)
		return;

	char *zeroes = memory_new(RESERVE_BYTES);
	disk_replace(directory, RESERVE_NAME, zeroes, RESERVE_BYTES);
	free(zeroes);
}

static uint64_t digest_of(const char *body, int64_t total)
{
	return digest_bytes(body, strlen(body)) ^ (uint64_t)total;
}

int reserve_save(int directory, int64_t total, const struct buffer *timers)
{
	struct buffer body = {0};
	struct row row;
	struct buffer text = {0};

	buffer_append_text(&body, "\n");
	for (size_t offset = 0; rows_next(timers, &offset, &row);)
		if (row.table == TABLE_TIMERS)
			buffer_printf(&body, "%s %" PRId64 "\n", row.cells[TIMERS_NAME].bytes,
				      row.cells[TIMERS_REMAINING_NS].integer);
	buffer_printf(&text, "%016" PRIx64 "%s",
		      digest_of(memory_check(body.failed ? NULL : body.data), total), body.data);

	size_t size = text.length + 1;
	int fd = openat(directory, RESERVE_NAME, O_WRONLY | O_CLOEXEC);
	bool saved = fd >= 0 && !text.failed && pwrite(fd, text.data, size, 0) == (ssize_t)size &&
		     fdatasync(fd) == 0;
	if (fd >= 0)
		close(fd);
	buffer_finish(&text);
	buffer_finish(&body);
	return saved ? 0 : -EIO;
}

static bool lower(const char *body, struct row *row)
{
	struct cell *remaining = &row->cells[TIMERS_REMAINING_NS];
	char key[LIMIT_NAME_BYTES + 3];

	snprintf(key, sizeof(key), "\n%s ", row->cells[TIMERS_NAME].bytes);

	const char *line = strstr(body, key);
	int64_t saved_ns = line ? strtoll(line + strlen(key), NULL, 10) : INT64_MAX;
	if (saved_ns >= remaining->integer)
		return false;
	*remaining = cell_integer(saved_ns);
	return true;
}

bool reserve_apply(int directory, int64_t total, struct buffer *rows)
{
	struct buffer text = {0};
	struct buffer lowered = {0};
	struct row row;
	bool changed = false;

	if (disk_read(directory, RESERVE_NAME, &text) == 0 && text.length > DIGEST_DIGITS &&
	    strtoull(text.data, NULL, 16) == digest_of(text.data + DIGEST_DIGITS, total)) {
		for (size_t offset = 0; rows_next(rows, &offset, &row);) {
			changed |= row.table == TABLE_TIMERS && lower(text.data, &row);
			rows_append(&lowered, &row);
		}
		buffer_finish(rows);
		*rows = lowered;
	}
	buffer_finish(&text);
	return changed;
}
