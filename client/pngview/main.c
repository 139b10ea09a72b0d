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

#include "client/ctl/exit-status.h"
#include "client/ooze.h"
#include "client/pngview/flags.h"
#include "client/pngview/keyboard.h"
#include "client/send-frame.h"
#include "common/image-file/image-file.h"
#include "protocol/limit.h"

struct viewer {
	struct flags flags;
	struct buffer file;
	char name[32];
	struct ooze *ooze;
	struct problem problem;
	bool lost; /* the connection that showed it has ended */
};

static int complain(int status, const char *message)
{
	fprintf(stderr, "ooze-pngview: %s\n", message);
	if (status != STATUS_DONE)
		fprintf(stderr, "Try: %s\n",
			status == STATUS_INVALID ? "ooze-pngview --help" : "oozectl doctor");
	return status;
}

static int status_for(int error)
{
	if (error == -EINVAL)
		return STATUS_INVALID;
	return error == -E2BIG || error == -EACCES || error == -ENOMEM ? STATUS_REFUSED
								       : STATUS_UNREACHABLE;
}

static int explain(struct viewer *viewer, int error)
{
	return error ? problem_set(&viewer->problem, error, "%s", ooze_error(viewer->ooze)) : 0;
}

/* `image` is NULL to move it, so that an animation does not start again. */
static int place_picture(const struct viewer *viewer, const char *image)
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
		OOZE_NUMBER("opacity", viewer->flags.alpha / 255),
		OOZE_FLAG("owned"),
		OOZE_END,
	};
	return ooze_picture_set(viewer->ooze, viewer->name, image, options);
}

/* Makes the connection for the first frame, so that a bad file is reported without a daemon. */
static int take_frame(struct image_frame *frame, void *data)
{
	struct viewer *viewer = data;
	const struct image_file *image = &frame->image;
	size_t bytes = (size_t)image->width * (size_t)image->height * 4;
	int error = viewer->ooze ? 0 : ooze_connect(NULL, OOZE_RECONNECT, &viewer->ooze);

	if (error)
		return problem_set(&viewer->problem, error, "%s", strerror(-error));
	for (size_t i = 0; viewer->flags.recolors && i < bytes; i++)
		if (i % 4 < 3)
			image->rgba[i] = (uint8_t)(viewer->flags.color >> (16 - i % 4 * 8));
	return explain(viewer, send_frame(viewer->ooze, viewer->name, frame, true, false));
}

/* pngview's background is at layer 0. Here it also stays under a picture that is lower still. */
static int show(struct viewer *viewer)
{
	char color[8];
	const struct ooze_option background[] = {
		OOZE_TEXT("size", "full"),   OOZE_TEXT("color", color),
		OOZE_TEXT("style", "plain"), OOZE_NUMBER("z", fmin(viewer->flags.layer, 0)),
		OOZE_FLAG("owned"),          OOZE_END,
	};
	int error = image_file_decode(&viewer->file, viewer->flags.path, (struct image_target){0},
				      (struct image_sink){take_frame, viewer}, &viewer->problem);

	if (error)
		return error;
	snprintf(color, sizeof(color), "#%04lx", viewer->flags.background);
	ooze_begin(viewer->ooze);
	if (viewer->flags.background & 0xf)
		ooze_box_set(viewer->ooze, viewer->name, background);
	place_picture(viewer, viewer->name);
	return explain(viewer, ooze_commit(viewer->ooze));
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
		complain(0, viewer->problem.message);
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
		place_picture(viewer, NULL);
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
	while (clock_now_ns() < end_ns) {
		struct pollfd fds[] = {
			{.fd = signal_fd, .events = POLLIN},
			{.fd = keyboard.open ? STDIN_FILENO : -1, .events = POLLIN},
			{.fd = ooze_fd(viewer->ooze), .events = POLLIN},
		};

		poll(fds, ARRAY_LENGTH(fds), clock_timeout_ms(end_ns));
		if (fds[0].revents || (fds[1].revents && !take_keys(viewer, &keyboard)))
			break;
		ooze_dispatch(viewer->ooze, 0);
	}
	keyboard_close(&keyboard);
}

static int run(struct viewer *viewer)
{
	int signal_fd = open_signals();

	snprintf(viewer->name, sizeof(viewer->name), "pngview/%d", getpid());
	if (show(viewer) < 0)
		return complain(status_for(viewer->problem.error), viewer->problem.message);
	ooze_set_handler(viewer->ooze, on_message, viewer);
	warn_if_unseen(viewer->ooze);
	stay(viewer, signal_fd);
	return STATUS_DONE;
}

int main(int argc, char **argv)
{
	struct viewer viewer = {0};
	struct problem problem;
	int result = flags_parse(&viewer.flags, argc, argv, &problem);

	if (result > 0)
		return STATUS_DONE;
	if (result == 0)
		result = image_file_load(viewer.flags.path, &viewer.file, &problem);

	int status =
		result < 0 ? complain(status_for(problem.error), problem.message) : run(&viewer);
	ooze_destroy(viewer.ooze);
	buffer_finish(&viewer.file);
	return status;
}
