#include "client/pngview/flags.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/number.h"

#define Z_MAX 1e6

static const char usage[] =
	"Usage: ooze-pngview [FLAG]... FILE\n"
	"Show a picture above a full-screen program, until this process ends.\n"
	"\n"
	"Example:\n"
	"  # In the top left corner, with no background, for half a second:\n"
	"  $ ooze-pngview -b 0 -x 8 -y 8 -t 500 logo.png\n"
	"\n"
	"What it shows:\n"
	"  FILE      a PNG, JPEG, GIF, WebP or SVG; - is standard input\n"
	"  -b RGBA   the background, as four hex digits (default 0x000F); 0 for none\n"
	"  -a ALPHA  from 0, invisible, to 255 (the default)\n"
	"  -c RGB    paint the picture in one colour, such as 0xFF0000\n"
	"\n"
	"Where it is:\n"
	"  -x X      its left edge, in pixels (default: centred)\n"
	"  -y Y      its top edge, in pixels (default: centred)\n"
	"  -l LAYER  higher is drawn above lower (default 1)\n"
	"  -d N      ignored: oozed chooses the display\n"
	"\n"
	"How long it lasts:\n"
	"  -t MS     end after this many milliseconds; 0 never does\n"
	"  -n        take no keys; otherwise Esc quits, and W, A, S and D move it\n";

/* Scripts work positions out, and pngview drops a fraction. */
static int parse_number(int flag, const char *text, double *number, struct problem *problem)
{
	const char *end = number_scan(text + strspn(text, " "), false, number);

	if (!end || *end)
		return problem_set(problem, -EINVAL, "-%c: '%.64s' is not a number", flag, text);
	*number = trunc(*number);
	return 0;
}

static int parse_hex(int flag, const char *text, unsigned long most, unsigned long *number,
		     struct problem *problem)
{
	char *end = NULL;

	*number = strtoul(text, &end, 16);
	if (end == text || *end || *number > most)
		return problem_set(problem, -EINVAL, "-%c: '%.64s' is not %s", flag, text,
				   flag == 'b' ? "four hex digits of RGBA, such as 0x000F"
					       : "six hex digits of RGB, such as 0xFF0000");
	return 0;
}

static int parse_flag(struct flags *flags, int flag, struct problem *problem)
{
	switch (flag) {
	case 'a':
		return parse_number(flag, optarg, &flags->alpha, problem);
	case 'b':
		return parse_hex(flag, optarg, 0xffff, &flags->background, problem);
	case 'c':
		flags->recolors = true;
		return parse_hex(flag, optarg, 0xffffff, &flags->color, problem);
	case 'd':
		return parse_number(flag, optarg, &(double){0}, problem);
	case 'l':
		return parse_number(flag, optarg, &flags->layer, problem);
	case 'n':
		flags->no_keys = true;
		return 0;
	case 't':
		return parse_number(flag, optarg, &flags->timeout_ms, problem);
	case 'x':
		return parse_number(flag, optarg, &flags->x, problem);
	case 'y':
		return parse_number(flag, optarg, &flags->y, problem);
	default: /* getopt has said what is wrong */
		return problem_set(problem, -EINVAL, "the flags are not valid");
	}
}

int flags_parse(struct flags *flags, int argc, char **argv, struct problem *problem)
{
	static const struct option names[] = {{"help", .val = 'h'}, {"version", .val = 'V'}, {0}};

	*flags = (struct flags){.background = 0x000f, .alpha = 255, .layer = 1, .x = NAN, .y = NAN};
	for (int flag; (flag = getopt_long(argc, argv, "a:b:c:d:hl:nt:x:y:", names, NULL)) != -1;) {
		if (flag == 'h' || flag == 'V') {
			fputs(flag == 'h' ? usage : "ooze-pngview " PACKAGE_VERSION "\n", stdout);
			return 1;
		}
		if (parse_flag(flags, flag, problem) < 0)
			return -EINVAL;
	}
	/* As pngview does, it ignores any word after the file: scripts often pass a "&". */
	if (optind >= argc)
		return problem_set(problem, -EINVAL, "give one file");
	flags->path = argv[optind];
	flags->alpha = fmin(fmax(flags->alpha, 0), 255);
	flags->layer = fmin(fmax(flags->layer, -Z_MAX), Z_MAX);
	return 0;
}
