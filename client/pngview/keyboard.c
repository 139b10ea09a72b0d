#include "client/pngview/keyboard.h"

#include <ctype.h>
#include <unistd.h>

#include "common/array.h"

#define ESCAPE 27

void keyboard_open(struct keyboard *keyboard)
{
	if (tcgetpgrp(STDIN_FILENO) != getpgrp() || tcgetattr(STDIN_FILENO, &keyboard->saved) < 0)
		return;

	struct termios raw = keyboard->saved;
	raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
	raw.c_cc[VMIN] = 1;
	raw.c_cc[VTIME] = 0;
	keyboard->open = tcsetattr(STDIN_FILENO, TCSANOW, &raw) == 0;
}

void keyboard_close(struct keyboard *keyboard)
{
	if (keyboard->open)
		tcsetattr(STDIN_FILENO, TCSANOW, &keyboard->saved);
	keyboard->open = false;
}

bool keyboard_read(struct keyboard *keyboard, double *x, double *y)
{
	static const int steps[] = {1, 5, 10, 20};
	unsigned char keys[64];
	ssize_t count = read(STDIN_FILENO, keys, sizeof(keys));

	if (count <= 0)
		keyboard_close(keyboard);
	for (ssize_t i = 0; i < count; i++) {
		int key = tolower(keys[i]);

		if (key == ESCAPE)
			return false;
		*x += ((key == 'd') - (key == 'a')) * steps[keyboard->step];
		*y += ((key == 's') - (key == 'w')) * steps[keyboard->step];
		if (key == '+' && keyboard->step + 1 < ARRAY_LENGTH(steps))
			keyboard->step++;
		if (key == '-' && keyboard->step > 0)
			keyboard->step--;
	}
	return true;
}
