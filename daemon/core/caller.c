#include "daemon/core/caller.h"

#include <pwd.h>
#include <stdio.h>
#include <sys/socket.h>

/* A script connects again for each request, so the last user is not looked up again. */
struct caller caller_of_socket(int fd, bool is_draw_client)
{
	static struct caller last;
	static uid_t last_uid;
	struct ucred peer = {.uid = (uid_t)-1};

	getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof(peer)});
	if (!last.source[0] || peer.uid != last_uid) {
		const struct passwd *user = getpwuid(peer.uid);

		if (user)
			snprintf(last.source, sizeof(last.source), "user:%s", user->pw_name);
		else
			snprintf(last.source, sizeof(last.source), "user:%u", peer.uid);
		last_uid = peer.uid;
	}
	last.is_draw_client = is_draw_client;
	last.connection++;
	return last;
}

struct caller caller_of_section(const char *kind, const char *name)
{
	struct caller caller = {.is_draw_client = false};

	snprintf(caller.source, sizeof(caller.source), "%s:%s", kind, name);
	return caller;
}
