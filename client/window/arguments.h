/* The command line of ooze-window. */
#pragma once

#include <stdbool.h>

#include "common/problem.h"

struct arguments {
	const char *socket;    /* NULL for the default */
	const char *screen;    /* NULL for the main one */
	const char *connector; /* NULL to choose */
	bool hide_cursor;
	bool no_pointer;
	bool preview;
	bool private_daemon;
	int width; /* of a preview; 0 to choose */
	int height;
	const char *backdrop;
	const char *config;
	char **command; /* what follows `--`, or NULL */
	bool help;
	bool version;
};

extern const char arguments_help[];

int arguments_parse(struct arguments *arguments, int argc, char **argv, struct problem *problem);
