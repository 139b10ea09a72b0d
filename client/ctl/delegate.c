/* oozectl's stand-ins for what oozectl-full does. Each is reached before anything is sent or read.
 */
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client/ctl/picture.h"

#define FULL_NAME "oozectl-full"

static void try_near_self(const char *relative_path, char **argv)
{
	char self[PATH_MAX] = "";
	char path[PATH_MAX + 64];
	const char *slash =
		readlink("/proc/self/exe", self, sizeof(self) - 1) > 0 ? strrchr(self, '/') : NULL;

	if (!slash)
		return;
	snprintf(path, sizeof(path), "%.*s/%s", (int)(slash - self), self, relative_path);
	execv(path, argv);
}

/* Looks in the build tree, in an installation that has been moved, and where it was installed. */
static int hand_over(const struct context *context)
{
	try_near_self(FULL_NAME, context->argv);
	try_near_self("../libexec/" PACKAGE "/" FULL_NAME, context->argv);
	execv(PKGLIBEXECDIR "/" FULL_NAME, context->argv);
	return complain(STATUS_REFUSED, "cannot run " PKGLIBEXECDIR "/" FULL_NAME ": %s",
			strerror(errno));
}

int picture_load_icon(const struct context *context, const char *path, struct picture *picture)
{
	return hand_over(context);
}

#define DELEGATED(command)                                                                         \
	int command(struct context *context, int argc, char **argv)                                \
	{                                                                                          \
		return hand_over(context);                                                         \
	}

DELEGATED(command_demo)
DELEGATED(command_device_watch)
DELEGATED(command_doctor)
DELEGATED(command_image_set)
DELEGATED(command_record)
DELEGATED(command_snapshot)
DELEGATED(command_wall_load)
