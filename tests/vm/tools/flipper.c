/*
 * A plain page flipper: fills the screen with one colour and flips at every vblank.
 *
 * It prints "ready width= height= time_ns=" (monotonic) once a mode is set, and "counts frames=
 * missed= busy=" on SIGUSR1, which also zeroes them, and at its end. SIGUSR2 swaps modes.
 * With --lend=1 it lends its display to the daemon, and prints "lent result=".
 * With --terminal it gives up the display while that VT is switched away, as a compositor does.
 * It exits with 1 if it cannot have the screen.
 */
#include "kms.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <linux/vt.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "client/ooze.h"

#define USAGE                                                                                      \
	"usage: flipper [--card=PATH] [--connector=INDEX] [--mode=WxH] [--second-mode=WxH] "       \
	"[--color=RRGGBB] [--lifetime-ms=N] [--lend=1] [--terminal=PATH]"

struct flipper {
	const char *card_path;
	const char *modes[2];
	long connector_index;
	long lifetime_ms;
	uint32_t color;
	bool lends;
	const char *terminal_path;

	int card;
	int terminal;
	bool away;
	drmModeConnector *connector;
	uint32_t crtc;
	struct dumb_buffer buffers[2];
	unsigned mode_index;
	unsigned front;
	bool flip_pending;
	bool mode_wanted;

	unsigned last_vblank;
	unsigned frames;
	unsigned missed;
	unsigned busy;
};

static void parse_options(struct flipper *flipper, int argc, char **argv)
{
	static const struct option options[] = {
		{"card", required_argument, NULL, 'd'},
		{"connector", required_argument, NULL, 'n'},
		{"mode", required_argument, NULL, 'm'},
		{"second-mode", required_argument, NULL, 's'},
		{"color", required_argument, NULL, 'c'},
		{"lifetime-ms", required_argument, NULL, 'l'},
		{"lend", required_argument, NULL, 'e'},
		{"terminal", required_argument, NULL, 't'},
		{0},
	};

	for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
		if (option == 'd')
			flipper->card_path = optarg;
		else if (option == 'n')
			flipper->connector_index = strtol(optarg, NULL, 10);
		else if (option == 'm' || option == 's')
			flipper->modes[option == 's'] = optarg;
		else if (option == 'c')
			flipper->color = (uint32_t)strtoul(optarg, NULL, 16);
		else if (option == 'l')
			flipper->lifetime_ms = strtol(optarg, NULL, 10);
		else if (option == 'e')
			flipper->lends = true;
		else if (option == 't')
			flipper->terminal_path = optarg;
		else
			errx(2, USAGE);
	}
}

static bool try_card(struct flipper *flipper, const char *path)
{
	flipper->card = open(path, O_RDWR);
	drmModeRes *resources = drmModeGetResources(flipper->card);
	long index = flipper->connector_index;

	if (resources && index < resources->count_connectors && index < resources->count_crtcs) {
		flipper->connector =
			drmModeGetConnector(flipper->card, resources->connectors[index]);
		flipper->crtc = resources->crtcs[index];
	} else {
		close(flipper->card);
	}
	drmModeFreeResources(resources);
	return flipper->connector && flipper->connector->count_modes > 0;
}

static void open_card(struct flipper *flipper)
{
	for (int minor = 0; minor < 4; minor++) {
		char path[32];

		snprintf(path, sizeof path, "/dev/dri/card%d", minor);
		if (try_card(flipper, flipper->card_path ? flipper->card_path : path))
			return;
	}
	errx(1, "no card has that connector");
}

/* A virtual screen takes any timing, so this makes one up, at 60 Hz. */
static drmModeModeInfo mode_of_size(const char *size)
{
	char *rest;
	uint16_t width = (uint16_t)strtoul(size, &rest, 10);
	uint16_t height = *rest ? (uint16_t)strtoul(rest + 1, NULL, 10) : 0;
	drmModeModeInfo mode = {
		.hdisplay = width,
		.hsync_start = (uint16_t)(width + 16),
		.hsync_end = (uint16_t)(width + 48),
		.htotal = (uint16_t)(width + 80),
		.vdisplay = height,
		.vsync_start = (uint16_t)(height + 4),
		.vsync_end = (uint16_t)(height + 8),
		.vtotal = (uint16_t)(height + 20),
		.vrefresh = 60,
	};

	mode.clock = (uint32_t)mode.htotal * mode.vtotal * 60 / 1000;
	snprintf(mode.name, sizeof mode.name, "%s", size);
	return mode;
}

static void set_mode(struct flipper *flipper)
{
	const char *size = flipper->modes[flipper->mode_index];
	drmModeModeInfo mode = size ? mode_of_size(size) : flipper->connector->modes[0];

	for (int i = 0; i < 2; i++) {
		struct dumb_buffer *buffer = &flipper->buffers[i];

		*buffer = dumb_buffer_create(flipper->card, mode.hdisplay, mode.vdisplay);
		for (size_t at = 0; at < (size_t)buffer->stride * buffer->height; at += 4)
			memcpy(buffer->pixels + at, &flipper->color, 4);
	}
	if (drmModeSetCrtc(flipper->card, flipper->crtc,
			   flipper->buffers[flipper->front].framebuffer, 0, 0,
			   &flipper->connector->connector_id, 1, &mode))
		err(1, "cannot set the mode");
	flipper->last_vblank = 0;
	flipper->mode_wanted = false;
	printf("ready width=%u height=%u time_ns=%lld\n", mode.hdisplay, mode.vdisplay, now_ns());
}

static void lend(const struct flipper *flipper)
{
	struct ooze *ooze;

	if (ooze_connect(NULL, 0, &ooze) < 0)
		errx(1, "cannot reach the daemon");
	int result = ooze_lend_display(ooze, flipper->card);
	printf("lent result=%d %s\n", result, result < 0 ? ooze_error(ooze) : "");
	ooze_destroy(ooze);
}

static void on_flip(int card, unsigned vblank, unsigned seconds, unsigned microseconds, void *data)
{
	struct flipper *flipper = data;

	(void)card, (void)seconds, (void)microseconds;
	if (flipper->last_vblank && vblank > flipper->last_vblank)
		flipper->missed += vblank - flipper->last_vblank - 1;
	flipper->last_vblank = vblank;
	flipper->frames++;
	flipper->front ^= 1;
	flipper->flip_pending = false;
}

static void flip(struct flipper *flipper)
{
	int result = drmModePageFlip(flipper->card, flipper->crtc,
				     flipper->buffers[flipper->front ^ 1].framebuffer,
				     DRM_MODE_PAGE_FLIP_EVENT, flipper);

	if (result == 0)
		flipper->flip_pending = true;
	else if (result == -EBUSY)
		flipper->busy++;
	else
		err(1, "cannot flip");
}

static void report(struct flipper *flipper)
{
	printf("counts frames=%u missed=%u busy=%u\n", flipper->frames, flipper->missed,
	       flipper->busy);
	flipper->frames = flipper->missed = flipper->busy = 0;
}

static void follow_terminal(struct flipper *flipper)
{
	struct vt_mode mode = {.mode = VT_PROCESS, .relsig = SIGTTOU, .acqsig = SIGTTIN};

	flipper->terminal = open(flipper->terminal_path, O_RDWR | O_NOCTTY);
	if (ioctl(flipper->terminal, VT_SETMODE, &mode) < 0)
		err(1, "%s", flipper->terminal_path);
}

static void switch_terminal(struct flipper *flipper, bool away)
{
	if (away ? drmDropMaster(flipper->card) : drmSetMaster(flipper->card))
		err(1, "cannot hand the display over");
	ioctl(flipper->terminal, VT_RELDISP, away ? 1 : VT_ACKACQ);
	flipper->away = away;
	flipper->mode_wanted = true;
}

/* Returns whether to go on. */
static bool handle_signal(struct flipper *flipper, int signals)
{
	struct signalfd_siginfo signal;

	if (read(signals, &signal, sizeof signal) != sizeof signal)
		return true;
	if (signal.ssi_signo == SIGUSR1)
		report(flipper);
	if (signal.ssi_signo == SIGUSR2) {
		flipper->mode_index ^= 1;
		flipper->mode_wanted = true;
	}
	if (flipper->terminal_path && (signal.ssi_signo == SIGTTOU || signal.ssi_signo == SIGTTIN))
		switch_terminal(flipper, signal.ssi_signo == SIGTTOU);
	return signal.ssi_signo != SIGTERM;
}

static void play(struct flipper *flipper, int signals)
{
	drmEventContext events = {.version = 2, .page_flip_handler = on_flip};
	struct pollfd sources[] = {{flipper->card, POLLIN, 0}, {signals, POLLIN, 0}};
	long long end_ns = now_ns() + flipper->lifetime_ms * 1000000LL;

	while (flipper->lifetime_ms < 0 || now_ns() < end_ns) {
		bool may_draw = !flipper->flip_pending && !flipper->away;

		if (may_draw && flipper->mode_wanted)
			set_mode(flipper);
		if (may_draw)
			flip(flipper);
		if (poll(sources, 2, flipper->flip_pending || flipper->away ? 100 : 1) <= 0)
			continue;
		if (sources[0].revents)
			drmHandleEvent(flipper->card, &events);
		if (sources[1].revents && !handle_signal(flipper, signals))
			break;
	}
}

int main(int argc, char **argv)
{
	struct flipper flipper = {.lifetime_ms = -1, .color = 0x2060a0};
	sigset_t handled;

	sigemptyset(&handled);
	sigaddset(&handled, SIGUSR1);
	sigaddset(&handled, SIGUSR2);
	sigaddset(&handled, SIGTERM);
	sigaddset(&handled, SIGTTOU);
	sigaddset(&handled, SIGTTIN);
	sigprocmask(SIG_BLOCK, &handled, NULL);
	setvbuf(stdout, NULL, _IOLBF, 0);
	parse_options(&flipper, argc, argv);
	if (flipper.terminal_path)
		follow_terminal(&flipper);
	open_card(&flipper);
	set_mode(&flipper);
	if (flipper.lends)
		lend(&flipper);
	play(&flipper, signalfd(-1, &handled, 0));
	report(&flipper);
	drmModeFreeConnector(flipper.connector);
	return 0;
}
