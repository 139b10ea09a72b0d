/* pngview's keys: Esc quits, W, A, S and D move the picture, and + and - change the step. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <termios.h>

struct keyboard {
	bool open;
	struct termios saved;
	size_t step; /* an index into the sizes of step */
};

/* Does nothing unless standard input is a terminal that has this process in its foreground. */
void keyboard_open(struct keyboard *keyboard);
void keyboard_close(struct keyboard *keyboard);

/* Reads the keys that wait, and adds their movement to `*x` and `*y`. False means quit. */
bool keyboard_read(struct keyboard *keyboard, double *x, double *y);
