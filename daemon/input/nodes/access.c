#include "daemon/input/nodes/access.h"

#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int access_explain(const char *node, int cause, const char *usual_group, struct problem *problem)
{
	char user_texts[1024];
	char group_texts[4096];
	struct passwd user_entry;
	struct passwd *user = NULL;
	struct group group_entry;
	struct group *group = NULL;
	struct stat status;

	if (cause != EACCES)
		return problem_set(problem, -EIO, "cannot open %s: %s", node, strerror(cause));
	getpwuid_r(geteuid(), &user_entry, user_texts, sizeof(user_texts), &user);
	if (stat(node, &status) == 0 && status.st_gid != 0)
		getgrgid_r(status.st_gid, &group_entry, group_texts, sizeof(group_texts), &group);

	const char *user_name = user ? user->pw_name : "USER";
	const char *group_name = group ? group->gr_name : usual_group;
	return problem_set(problem, -EACCES,
			   "no permission to open %s: add %s to the group '%s'; type: "
			   "sudo usermod -aG %s %s && sudo systemctl restart oozed",
			   node, user_name, group_name, group_name, user_name);
}
