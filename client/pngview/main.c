/*
 * ooze-pngview: shows a picture for as long as it runs, with the flags of raspidmx's pngview.
 * Scripts end it with SIGKILL, so all that it makes is owned by its connection.
 */
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "client/ooze.h"
#include "client/pngview/flags.h"
#include "client/pngview/keyboard.h"
#include "common/image-file/image-file.h"
#include "protocol/limit.h"

/* As oozectl's. */
enum {
	EXIT_INVALID = 2,
	EXIT_UNREACHABLE = 4,
	EXIT_REFUSED = 5,
};

struct viewer {
	struct flags flags;
	struct image_file image;
	char name[32];
	struct ooze *ooze;
	bool lost; /* the connection that showed it has ended */
};

static int complain(int status, const char *message)
{
	fprintf(stderr, "ooze-pngview: %s\n", message);
	if (status != EXIT_SUCCESS)
		fprintf(stderr, "Try: %s\n",
			status == EXIT_INVALID ? "ooze-pngview --help" : "oozectl doctor");
	return status;
}

static int status_for(int error)
{
	if (error == -EINVAL)
		return EXIT_INVALID;
	return error == -E2BIG || error == -EACCES || error == -ENOMEM ? EXIT_REFUSED
								       : EXIT_UNREACHABLE;
}

static int place_picture(const struct viewer *viewer)
{
	static const char *const aligns[2][2] = {{"top-left", "left"}, {"top", "center"}};
	char x[32] = "50%";
	char y[32] = "50%";
	char at[64];

	if (!isnan(viewer->flags.x))
		snprintf(x, sizeof(x), "%.9g", viewer->flags.x);
	if (!isnan(viewer->flags.y))
		snprintf(y, sizeof(y), "%.9g", viewer->flags.y);
	snprintf(at, sizeof(at), "%s,%s", x, y);

	const struct ooze_option options[] = {
		OOZE_TEXT("at", at),
		OOZE_TEXT("align",
			  aligns[isnan(viewer->flags.x) != 0][isnan(viewer->flags.y) != 0]),
		OOZE_NUMBER("z", viewer->flags.layer),
		OOZE_FLAG("owned"),
		OOZE_END,
	};
	return ooze_picture_set(viewer->ooze, viewer->name, viewer->name, options);
}

/* pngview's background is at layer 0. Here it also stays under a picture that is lower still. */
static int show(const struct viewer *viewer)
{
	char color[8];
	const struct ooze_option owned[] = {OOZE_FLAG("owned"), OOZE_END};
	const struct ooze_option background[] = {
		OOZE_TEXT("size", "full"),   OOZE_TEXT("color", color),
		OOZE_TEXT("style", "plain"), OOZE_NUMBER("z", fmin(viewer->flags.layer, 0)),
		OOZE_FLAG("owned"),          OOZE_END,
	};
	int error = ooze_image_set(viewer->ooze, viewer->name, viewer->image.width,
				   viewer->image.height, viewer->image.rgba, owned);

	if (error)
		return error;
	snprintf(color, sizeof(color), "#%04lx", viewer->flags.background);
	ooze_begin(viewer->ooze);
	if (viewer->flags.background & 0xf)
		ooze_box_set(viewer->ooze, viewer->name, background);
	place_picture(viewer);
	return ooze_commit(viewer->ooze);
}

static void warn_if_unseen(struct ooze *ooze)
{
	if (ooze_status(ooze) == 0 &&
	    !ooze_fields_flag(ooze_message_fields(ooze_reply(ooze)), "visible"))
		complain(0, "warning: the overlay cannot be seen; see 'oozectl doctor'");
}

/* A daemon that has restarted knows nothing of the picture. */
static void on_message(void *data, const struct ooze_message *message)
{
	struct viewer *viewer = data;

	viewer->lost |= ooze_message_kind(message) == OOZE_DISCONNECTED;
	if (ooze_message_kind(message) != OOZE_CONNECTED || !viewer->lost)
		return;
	viewer->lost = false;
	if (show(viewer) < 0)
		complain(0, ooze_error(viewer->ooze));
}

/* False means quit. */
static bool take_keys(struct viewer *viewer, struct keyboard *keyboard)
{
	struct ooze_widget now;
	double x = 0;
	double y = 0;
	bool stays = keyboard_read(keyboard, &x, &y);

	if ((x != 0 || y != 0) && ooze_picture_get(viewer->ooze, viewer->name, &now) == 0) {
		viewer->flags.x = now.x + x;
		viewer->flags.y = now.y + y;
		place_picture(viewer);
	}
	return stays;
}

/* The signals that end it are read, so that the terminal is put back. */
static int open_signals(void)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	return signalfd(-1, &signals, SFD_CLOEXEC);
}

static void stay(struct viewer *viewer, int signal_fd)
{
	double timeout_ms = fmin(viewer->flags.timeout_ms, INT32_MAX);
	int64_t end_ns = clock_deadline_ns(timeout_ms > 0 ? (int)timeout_ms : -1);
	struct keyboard keyboard = {0};

	if (!viewer->flags.no_keys)
		keyboard_open(&keyboard);
	for (int64_t left_ns; (left_ns = end_ns - clock_now_ns()) > 0;) {
		struct pollfd fds[] = {
			{.fd = signal_fd, .events = POLLIN},
			{.fd = keyboard.open ? STDIN_FILENO : -1, .events = POLLIN},
			{.fd = ooze_fd(viewer->ooze), .events = POLLIN},
		};

		poll(fds, ARRAY_LENGTH(fds),
		     end_ns == NEVER ? -1 : (int)((left_ns - 1) / NS_PER_MS + 1));
		if (fds[0].revents || (fds[1].revents && !take_keys(viewer, &keyboard)))
			break;
		ooze_dispatch(viewer->ooze, 0);
	}
	keyboard_close(&keyboard);
}

static int run(struct viewer *viewer)
{
	int signal_fd = open_signals();
	int error = ooze_connect(NULL, OOZE_RECONNECT, &viewer->ooze);

	if (error)
		return complain(status_for(error), strerror(-error));
	snprintf(viewer->name, sizeof(viewer->name), "pngview/%d", getpid());
	ooze_set_handler(viewer->ooze, on_message, viewer);
	error = show(viewer);
	if (error)
		return complain(status_for(error), ooze_error(viewer->ooze));
	warn_if_unseen(viewer->ooze);
	stay(viewer, signal_fd);
	return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	struct viewer viewer = {0};
	struct problem problem;
	int result = flags_parse(&viewer.flags, argc, argv, &problem);

	if (result > 0)
		return EXIT_SUCCESS;
	if (result < 0 || image_file_read(viewer.flags.path, &viewer.image, &problem) < 0)
		return complain(status_for(problem.error), problem.message);

	int status = run(&viewer);
	ooze_destroy(viewer.ooze);
	free(viewer.image.rgba);
	return status;
}
