/* heist: a small stealth game that uses nothing but <ooze.h>. */
#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "autopilot.h"
#include "controls.h"
#include "stage.h"

#define TICK_NS (1000000000 / TICKS_PER_SECOND)
#define TICKS_PER_PICTURE 2
#define CLOSING_TICKS (TICKS_PER_SECOND * 3 / 2)

static const char usage[] =
	"Usage: heist [OPTION]...\n"
	"Take every diamond and stay out of the guards' sight. It draws through the oozed\n"
	"at $OOZE_SOCKET, or else at the usual socket.\n"
	"\n"
	"Steer with the arrows or W, A, S and D; X stops, Space dashes and Q quits.\n"
	"Or lead the way with a mouse or a finger, and press to dash.\n"
	"\n"
	"  --seed N        the same N gives the same museum and the same patrols\n"
	"  --auto          let it play itself\n"
	"  --seconds N     stop after this much play\n"
	"  --pointer NAME  the pointer to follow (default main)\n"
	"  --step          step the clock of an oozed that runs with --clock manual\n"
	"  --record        --step, and write 30 PAM pictures for each second of play to\n"
	"                  standard output, as `oozectl record` reads them\n";

struct settings {
	uint64_t seed;
	uint64_t seconds;
	const char *pointer;
	bool automatic;
	bool step;
	bool record;
};

struct session {
	struct settings settings;
	struct ooze *ooze;
	struct game game;
	struct controls controls;
	struct autopilot autopilot;
	struct timespec last_tick;
	unsigned frame;
	int dashes;
};

static volatile sig_atomic_t stopping;

static void stop(int signal_number)
{
	stopping = signal_number;
}

static bool parse_number(const char *text, uint64_t *number)
{
	char *end = NULL;

	errno = 0;
	*number = strtoull(text, &end, 10);
	if (*text >= '0' && *text <= '9' && *end == '\0' && errno == 0)
		return true;
	fprintf(stderr, "heist: '%s' is not a whole number\n", text);
	return false;
}

static struct settings parse_arguments(int argc, char **argv)
{
	static const struct option options[] = {
		{"seed", required_argument, NULL, 's'},    {"auto", no_argument, NULL, 'a'},
		{"seconds", required_argument, NULL, 't'}, {"step", no_argument, NULL, 'c'},
		{"pointer", required_argument, NULL, 'p'}, {"record", no_argument, NULL, 'r'},
		{"help", no_argument, NULL, 'h'},          {NULL, 0, NULL, 0},
	};
	struct settings settings = {(uint64_t)time(NULL), UINT64_MAX, "main", false, false, false};

	for (int option = 0; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
		if (option == 'h')
			exit(fputs(usage, stdout) < 0);
		if (option == '?' || (option == 's' && !parse_number(optarg, &settings.seed)) ||
		    (option == 't' && !parse_number(optarg, &settings.seconds)))
			exit(2);
		settings.pointer = option == 'p' ? optarg : settings.pointer;
		settings.automatic |= option == 'a';
		settings.step |= option == 'c' || option == 'r';
		settings.record |= option == 'r';
	}
	if (optind < argc || (settings.record && isatty(STDOUT_FILENO))) {
		fputs(usage, stderr);
		exit(2);
	}
	return settings;
}

static int write_picture(struct ooze *ooze)
{
	int error = ooze_snapshot(ooze);
	if (error)
		return error;

	const struct ooze_fields *fields = ooze_message_fields(ooze_reply(ooze));
	size_t size = 0;
	const uint8_t *pixels = ooze_message_bytes(ooze_reply(ooze), &size);
	printf("P7\nWIDTH %s\nHEIGHT %s\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n",
	       ooze_fields_text(fields, "width"), ooze_fields_text(fields, "height"));
	if (fwrite(pixels, 1, size, stdout) == size && fflush(stdout) == 0)
		return 0;
	perror("heist: cannot write a picture");
	exit(EXIT_FAILURE);
}

/* After a delay the game goes on from where it is, rather than rushing to catch up. */
static void wait_for_tick(struct timespec *last)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	last->tv_sec += (last->tv_nsec + TICK_NS) / 1000000000;
	last->tv_nsec = (last->tv_nsec + TICK_NS) % 1000000000;
	if (now.tv_sec > last->tv_sec ||
	    (now.tv_sec == last->tv_sec && now.tv_nsec > last->tv_nsec))
		*last = now;
	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, last, NULL);
}

static int end_frame(struct session *session)
{
	if (!session->settings.step) {
		wait_for_tick(&session->last_tick);
		return 0;
	}

	int error = ooze_request(session->ooze, "clock step 1", NULL);
	if (!error && session->settings.record && ++session->frame % TICKS_PER_PICTURE == 0)
		error = write_picture(session->ooze);
	return error;
}

static int play_tick(struct session *session)
{
	struct game *game = &session->game;
	const struct game before = *game;
	struct move move = session->settings.automatic
				   ? autopilot_move(&session->autopilot, game)
				   : controls_move(&session->controls, session->ooze, game);

	if (move.quit)
		stopping = SIGINT;
	move.dash = move.dash && game->dash_ticks == 0 && stage_dash(session->ooze) == 0;
	session->dashes += move.dash;
	game_tick(game, move);

	int error = stage_update(session->ooze, game, &before);
	return error ? error : end_frame(session);
}

static int play(struct session *session)
{
	const struct game *game = &session->game;
	int error = stage_set_up(session->ooze, game);

	if (!error)
		error = ooze_status(session->ooze);
	if (error)
		return error;

	const struct ooze_fields *status = ooze_message_fields(ooze_reply(session->ooze));
	if (!session->settings.step && !ooze_fields_flag(status, "visible"))
		fprintf(stderr, "heist: nothing can be seen: %s\n",
			ooze_fields_text(status, "reason"));
	if (session->settings.automatic)
		autopilot_init(&session->autopilot);
	else
		controls_init(
			&session->controls, session->settings.pointer,
			(struct ooze_point){ooze_fields_number(status, "width", ROOM_WIDTH),
					    ooze_fields_number(status, "height", ROOM_HEIGHT)});
	while (!error && !stopping && game->outcome == PLAYING &&
	       (uint64_t)(game->ticks / TICKS_PER_SECOND) < session->settings.seconds)
		error = play_tick(session);
	for (int i = 0; i < CLOSING_TICKS && !error && !stopping && game->outcome != PLAYING; i++)
		error = end_frame(session);
	controls_finish(&session->controls);
	return error;
}

static void tell_result(const struct session *session)
{
	static const char *const outcomes[] = {"stopped", "won", "caught"};
	const struct game *game = &session->game;

	fprintf(stderr, "heist: %s after %.1f s: diamonds=%d/%d alarms=%d dashes=%d seed=%llu\n",
		outcomes[game->outcome], (double)game->ticks / TICKS_PER_SECOND, game->score,
		DIAMOND_COUNT, game->alarms, session->dashes,
		(unsigned long long)session->settings.seed);
}

int main(int argc, char **argv)
{
	static struct session session;

	session.settings = parse_arguments(argc, argv);
	signal(SIGINT, stop);
	signal(SIGTERM, stop);
	signal(SIGHUP, stop);

	int error = game_init(&session.game, session.settings.seed);
	if (!error)
		error = ooze_connect(NULL, 0, &session.ooze);
	if (error)
		fprintf(stderr, "heist: cannot use oozed at %s: %s\n", ooze_default_socket(),
			strerror(-error));
	else if ((error = play(&session)) < 0)
		fprintf(stderr, "heist: %s\n", ooze_error(session.ooze));
	else
		tell_result(&session);
	ooze_clear(session.ooze, "heist/*");
	ooze_space_remove(session.ooze, "heist");
	ooze_destroy(session.ooze);
	game_finish(&session.game);
	return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
