/* The command line of ooze-pngview. */
#pragma once

#include <stdbool.h>

#include "common/problem.h"

struct flags {
	unsigned long background; /* 0xRGBA */
	double alpha;             /* from 0 to 255 */
	bool recolors;
	unsigned long color; /* 0xRRGGBB, for every pixel */
	double layer;
	double x; /* NAN to centre it */
	double y;
	double timeout_ms;
	bool no_keys;
	const char *path;
};

/* Returns 1 if it has answered --help or --version. */
int flags_parse(struct flags *flags, int argc, char **argv, struct problem *problem);
