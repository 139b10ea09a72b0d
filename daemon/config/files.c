/* Which files make up the configuration, and reading them whole. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/io.h"
#include "daemon/config/reader.h"
#include "daemon/memory.h"

#define FILE_BYTES_MAX 1048576

static int refuse(const char *path, int cause, struct problem *problem)
{
	return problem_set(problem, cause == EACCES ? -EACCES : -EINVAL, "%s: %s", path,
			   strerror(cause));
}

static int read_file(const char *path, bool required, const struct reader_sink *sink,
		     struct problem *problem)
{
	struct buffer text = {0};
	int error = io_read_file(path, FILE_BYTES_MAX, &text);

	if (error == -E2BIG)
		problem_set(problem, error, "%s: the file is larger than 1 MiB", path);
	else if (error)
		error = error == -ENOENT && !required ? 0 : refuse(path, -error, problem);
	else
		error = reader_read_text(path, text.data, text.length, sink, problem);
	buffer_finish(&text);
	return error;
}

/* Editors' backups and packages' leftovers have other endings, or are hidden. */
static int is_drop_in(const struct dirent *entry)
{
	const char *ending = strrchr(entry->d_name, '.');

	return entry->d_name[0] != '.' && ending && strcmp(ending, ".conf") == 0;
}

static int by_bytes(const struct dirent **a, const struct dirent **b)
{
	return strcmp((*a)->d_name, (*b)->d_name);
}

static char *join(const char *first, const char *between, const char *second)
{
	char *joined = NULL;

	return memory_check(asprintf(&joined, "%s%s%s", first, between, second) < 0 ? NULL
										    : joined);
}

static int read_folder(const char *folder, const struct reader_sink *sink, struct problem *problem)
{
	struct dirent **entries;
	int count = scandir(folder, &entries, is_drop_in, by_bytes);
	int error = 0;

	if (count < 0)
		return errno == ENOENT ? 0 : refuse(folder, errno, problem);
	for (int i = 0; i < count; i++) {
		char *path = join(folder, "/", entries[i]->d_name);

		if (!error)
			error = read_file(path, true, sink, problem);
		free(path);
		free(entries[i]);
	}
	free(entries);
	return error;
}

int reader_read_files(const char *path, bool required, const struct reader_sink *sink,
		      struct problem *problem)
{
	char *folder = join(path, ".", "d");
	int error = read_file(path, required, sink, problem);

	if (!error)
		error = read_folder(folder, sink, problem);
	free(folder);
	return error;
}
