/*
 * handovers COUNT AWAIT_EVERY NEW_MODE_EVERY: launch flippers one after another, as a front end
 * does, with seeded gaps of 0 to 300 ms. Each is killed or asked to end after 0 to 300 ms; but one
 * in AWAIT_EVERY lives until the overlay is on its screen. One in NEW_MODE_EVERY changes the mode.
 *
 * It prints "failed" for a launch that did, and for each awaited one "back_ms=N" since its first
 * frame, or "lost".
 */
#include <err.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kms.h"
#include "watcher.h"

#define PATIENCE_NS 30000000000LL
#define SPAN_US 300000

static unsigned short seed[3] = {1, 2, 3};

/* Short times are the dangerous ones, so they are the likelier. */
static void pause_at_random(void)
{
	double share = erand48(seed);

	usleep((useconds_t)(share * share * share * SPAN_US));
}

static pid_t launch(const char *mode, FILE **output)
{
	int ends[2];

	if (pipe(ends) < 0)
		err(1, "pipe");
	pid_t pid = fork();
	if (pid < 0)
		err(1, "fork");
	if (pid == 0) {
		dup2(ends[1], STDOUT_FILENO);
		execlp("flipper", "flipper", "--mode", mode, NULL);
		err(1, "flipper");
	}
	close(ends[1]);
	*output = fdopen(ends[0], "r");
	return pid;
}

static void await_overlay(const struct watcher *watcher, FILE *output)
{
	char line[128];

	if (!fgets(line, sizeof line, output))
		return;
	long long first_frame_ns = strtoll(strrchr(line, '=') + 1, NULL, 10);
	while (!watcher_find_overlay(watcher)) {
		if (now_ns() > first_frame_ns + PATIENCE_NS) {
			puts("lost");
			return;
		}
		usleep(10000);
	}
	printf("back_ms=%lld\n", (now_ns() - first_frame_ns) / 1000000);
}

int main(int argc, char **argv)
{
	if (argc != 4)
		errx(2, "usage: handovers COUNT AWAIT_EVERY NEW_MODE_EVERY");
	struct watcher watcher = watcher_open();
	long await_every = strtol(argv[2], NULL, 10);
	long new_mode_every = strtol(argv[3], NULL, 10);

	for (long i = 0; i < strtol(argv[1], NULL, 10); i++) {
		FILE *output;
		int status;
		pid_t pid = launch(i / new_mode_every % 2 ? "320x240" : "400x300", &output);

		if (i % await_every == 0)
			await_overlay(&watcher, output);
		else
			pause_at_random();
		kill(pid, erand48(seed) < 0.5 ? SIGKILL : SIGTERM);
		if (waitpid(pid, &status, 0) < 0 || (WIFEXITED(status) && WEXITSTATUS(status)))
			puts("failed");
		fclose(output);
		pause_at_random();
	}
	return 0;
}
