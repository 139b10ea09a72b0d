#include "daemon/config/images.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/digest.h"
#include "daemon/memory.h"

static size_t bytes_of(const struct image_file *file)
{
	return (size_t)file->width * (size_t)file->height * 4;
}

/* A pipe or a device could keep the daemon waiting for ever. */
static int read_file(const char *origin, const char *path, struct image_file *file,
		     struct problem *problem)
{
	const char *slash = *path == '/' ? NULL : strrchr(origin, '/');
	const char *folder = slash ? origin : "./";
	int length = slash ? (int)(slash + 1 - origin) : *path == '/' ? 0 : 2;
	char whole[PATH_MAX];
	struct stat status;

	snprintf(whole, sizeof(whole), "%.*s%s", length, folder, path);
	if (stat(whole, &status) == 0 && !S_ISREG(status.st_mode))
		return problem_set(problem, -EINVAL, "%s is not a file", whole);
	return image_file_read(whole, file, problem);
}

int configured_images_add(struct configured_image **list, const char *origin, const char *path,
			  const char **name, struct problem *problem)
{
	struct configured_image read = {0};
	int error = read_file(origin, path, &read.file, problem);

	if (error)
		return error;

	size_t bytes = bytes_of(&read.file);
	snprintf(read.name, sizeof(read.name), "file/%016" PRIx64,
		 digest_bytes(read.file.rgba, bytes) + (uint64_t)read.file.width);
	for (; *list && strcmp((*list)->name, read.name) != 0; list = &(*list)->next)
		bytes += bytes_of(&(*list)->file);
	if (!*list && bytes <= LIMIT_IMAGE_TOTAL_BYTES)
		*list = memory_copy(&read, sizeof(read));
	else
		free(read.file.rgba);
	if (!*list)
		return problem_set(problem, -E2BIG, "with %s, the images take more than %d MiB",
				   path, LIMIT_IMAGE_TOTAL_BYTES >> 20);
	*name = (*list)->name;
	return 0;
}

bool configured_images_have(const struct configured_image *list, const char *name)
{
	while (list && strcmp(list->name, name) != 0)
		list = list->next;
	return list != NULL;
}

void configured_images_destroy(struct configured_image *list)
{
	for (struct configured_image *next; list; list = next) {
		next = list->next;
		free(list->file.rgba);
		free(list);
	}
}
