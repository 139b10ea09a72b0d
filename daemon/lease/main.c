/*
 * ooze-lease: gives the daemon a lease from whichever program is DRM master, of one overlay plane
 * or of a screen that the program does not use. It can reach into any process, so it answers one
 * request from one user, and ends.
 */
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <pwd.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/fd-passing.h"
#include "daemon/lease/borrow.h"
#include "daemon/lease/request.h"

#define TIMEOUT_S 8
#define USAGE                                                                                      \
	"usage: ooze-lease [--user NAME] [--listen]\n"                                             \
	"Answers one request for a DRM lease on standard input, which is a socket.\n"              \
	"  --user NAME  the only user who is answered; oozed by default\n"                         \
	"  --listen     make " LEASE_SOCKET " and keep answering, where systemd does not\n"

static void send_reply(int connection, int result)
{
	struct lease_reply reply = {.error = result < 0 ? result : 0};

	send_with_fd(connection, &reply, sizeof reply, result < 0 ? -1 : result);
}

static int make_lease(int connection, uid_t user)
{
	struct ucred peer;
	socklen_t peer_size = sizeof peer;
	char bytes[sizeof(struct lease_request) + 1];
	struct lease_request request;

	if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &peer_size) < 0)
		err(2, "standard input is not a connection");
	/* Read even from a stranger: closing with a message unread would discard the refusal. */
	ssize_t length = recv(connection, bytes, sizeof bytes, 0);
	if (peer.uid != user) {
		warnx("client: user %u may not have a lease", peer.uid);
		return -EACCES;
	}
	if (length < 0 || lease_request_parse(bytes, (size_t)length, &request) < 0) {
		warnx("client: the request is malformed");
		return -EINVAL;
	}

	int lease = borrow_lease(&request, peer.pid);
	if (lease < 0 && lease != -ESRCH)
		warnx("no lease on card%u: %s", request.card, strerror(-lease));
	return lease;
}

static int answer(int connection, uid_t user)
{
	alarm(TIMEOUT_S);
	send_reply(connection, make_lease(connection, user));
	return 0;
}

static int listen_for_ever(uid_t user)
{
	static const struct sockaddr_un address = {AF_UNIX, LEASE_SOCKET};
	int listener = socket(AF_UNIX, SOCK_SEQPACKET, 0);

	umask(S_IXUSR | S_IRWXG | S_IRWXO);
	unlink(LEASE_SOCKET);
	if (listener < 0 || bind(listener, (const struct sockaddr *)&address, sizeof address) < 0 ||
	    lchown(LEASE_SOCKET, user, (gid_t)-1) < 0 || listen(listener, 8) < 0)
		err(1, "cannot listen on " LEASE_SOCKET);
	signal(SIGCHLD, SIG_IGN);
	for (;;) {
		int connection = accept(listener, NULL, NULL);

		if (connection < 0)
			err(1, "cannot accept a connection");
		if (fork() == 0) {
			signal(SIGCHLD, SIG_DFL);
			close(listener);
			return answer(connection, user);
		}
		close(connection);
	}
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{"user", required_argument, NULL, 'u'},
		{"listen", no_argument, NULL, 'l'},
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	const char *name = "oozed";
	bool listens = false;
	int option;

	while ((option = getopt_long(argc, argv, "", options, NULL)) == 'u' || option == 'l') {
		if (option == 'u')
			name = optarg;
		listens |= option == 'l';
	}
	if (option != -1 || optind < argc) {
		fputs(USAGE, option == 'h' ? stdout : stderr);
		return option == 'h' ? 0 : 2;
	}

	const struct passwd *user = getpwnam(name);
	/* A system may have no list of users at all. */
	if (!user && strcmp(name, "root") != 0)
		errx(2, "there is no user '%s'", name);
	uid_t uid = user ? user->pw_uid : 0;
	return listens ? listen_for_ever(uid) : answer(STDIN_FILENO, uid);
}
