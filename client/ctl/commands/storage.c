/* `storage backup` and `storage restore`. The daemon gets the open file, and never its name. */
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/ctl/command.h"
#include "client/lib/internal.h"

static int pass_file(struct context *context, int fd)
{
	int status = context_connect(context);
	if (status != STATUS_DONE)
		return status;

	int error = ooze_request_with_fd(context->ooze, context->command->name, fd);
	return error < 0 ? context_fail(context, error) : STATUS_DONE;
}

static bool install(int fd, char *unfinished, const char *path)
{
	if (fsync(fd) < 0 || rename(unfinished, path) < 0)
		return false;

	int folder = open(dirname(unfinished), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder >= 0) {
		fsync(folder);
		close(folder);
	}
	return true;
}

/* An earlier backup of that name stays until the new one is whole, and on the disk. */
int command_storage_backup(struct context *context, const struct arguments *arguments)
{
	const char *name = arguments->operands[0];
	char target[PATH_MAX];
	char unfinished[PATH_MAX + 8];
	struct stat old;

	if (strcmp(name, "-") == 0 || (stat(name, &old) == 0 && !S_ISREG(old.st_mode)))
		return complain(STATUS_INVALID, "'%s' is not the name of an ordinary file", name);

	const char *path = realpath(name, target) ? target : name;
	snprintf(unfinished, sizeof(unfinished), "%s.XXXXXX", path);
	int fd = mkostemp(unfinished, O_CLOEXEC);
	if (fd < 0)
		return complain(STATUS_REFUSED, "cannot write %s: %s", name, strerror(errno));

	int status = pass_file(context, fd);
	if (status == STATUS_DONE && !install(fd, unfinished, path))
		status = complain(STATUS_REFUSED, "cannot write %s: %s", name, strerror(errno));
	if (status != STATUS_DONE)
		unlink(unfinished);
	close(fd);
	return status;
}

int command_storage_restore(struct context *context, const struct arguments *arguments)
{
	const char *path = arguments->operands[0];
	char log[PATH_MAX + 8];
	struct stat status_of_log;

	snprintf(log, sizeof(log), "%s-wal", path);
	if (stat(log, &status_of_log) == 0 && status_of_log.st_size > 0)
		return complain(STATUS_INVALID,
				"the latest changes of %s are still in %s: "
				"make one file of them with sqlite3's VACUUM INTO",
				path, log);

	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0)
		return complain(STATUS_INVALID, "cannot read %s: %s", path, strerror(errno));

	int status = pass_file(context, fd);
	close(fd);
	return status;
}
