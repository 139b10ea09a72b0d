/*
 * A game's frame loop: a goo circles the screen, and dashes whenever its cooldown allows. Stop,
 * kill or restart the daemon, and the loop runs on. Usage: frame-loop [FRAMES]
 *
 * cc frame-loop.c $(pkg-config --cflags --libs ooze) -lm
 */
#include <math.h>
#include <ooze.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct game {
	struct ooze *ooze;
	int dash_ticket;
	double angle;
	double speed;
};

static void ask_for_dash(struct game *game)
{
	struct ooze_option options[] = {
		OOZE_FLAG("if-ready"),
		OOZE_FLAG("owned"),
		OOZE_TEXT("at", "bottom"),
		OOZE_END,
	};

	game->dash_ticket = ooze_timer_start(game->ooze, "dash", 2, options);
}

static void handle(void *data, const struct ooze_message *message)
{
	struct game *game = (struct game *)data;

	switch (ooze_message_kind(message)) {
	case OOZE_CONNECTED:
		puts("connected");
		ask_for_dash(game);
		break;
	case OOZE_DISCONNECTED:
		puts("disconnected");
		break;
	case OOZE_EVENT:
		if (strcmp(ooze_message_text(message), "timer.expired") == 0)
			ask_for_dash(game);
		break;
	case OOZE_REPLY:
		if (ooze_message_ticket(message) == game->dash_ticket &&
		    ooze_message_result(message) == 0) {
			puts("dash");
			game->speed = 0.2;
		}
		break;
	}
}

static void play_frame(struct game *game)
{
	struct ooze_option owned[] = {OOZE_FLAG("owned"), OOZE_END};

	game->speed += (0.02 - game->speed) / 20;
	game->angle += game->speed;

	/* This fails while the daemon is away, which costs the game nothing. */
	ooze_pointer_move(game->ooze, "player", 320 + 150 * cos(game->angle),
			  240 + 150 * sin(game->angle), owned);
	ooze_dispatch(game->ooze, 0);
}

int main(int argc, char **argv)
{
	const struct timespec frame_time = {0, 1000000000 / 60};
	long frames = argc > 1 ? strtol(argv[1], NULL, 10) : 600;
	struct game game = {NULL, 0, 0, 0};
	int error = ooze_connect(NULL, OOZE_NONBLOCK | OOZE_RECONNECT, &game.ooze);

	if (error) {
		fprintf(stderr, "cannot connect: %s\n", strerror(-error));
		return EXIT_FAILURE;
	}
	ooze_set_handler(game.ooze, handle, &game);
	ooze_watch(game.ooze, "dash");
	for (long frame = 0; frame < frames; frame++) {
		play_frame(&game);
		nanosleep(&frame_time, NULL);
	}
	ooze_destroy(game.ooze);
	return EXIT_SUCCESS;
}
