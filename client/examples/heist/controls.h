/* A person's moves: from the keys on standard input, or by following a real pointer. */
#pragma once

#include <termios.h>

#include "game.h"

struct controls {
	const char *pointer_name;
	struct ooze_point screen; /* its size */
	bool raw;                 /* the terminal must be given back its settings */
	struct termios saved;
	struct move held; /* a terminal does not say when a key is let go, so a direction stays */
	int escape_length;
	bool following;
	bool pressed;
	struct ooze_point pointer; /* in the room; not a number until it is first seen */
};

void controls_init(struct controls *controls, const char *pointer_name, struct ooze_point screen);
void controls_finish(struct controls *controls);
struct move controls_move(struct controls *controls, struct ooze *ooze, const struct game *game);
