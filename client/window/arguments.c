#include "client/window/arguments.h"

#include <string.h>

#include "common/long-options.h"
#include "protocol/limit.h"
#include "protocol/value.h"
#include "protocol/window.h"

const char arguments_help[] =
	"Usage: ooze-window [OPTION]...\n"
	"       ooze-window --preview [OPTION]... [-- COMMAND...]\n"
	"Show the ooze overlay in a Wayland or X11 session.\n"
	"\n"
	"Example:\n"
	"  # Needs a Wayland or X11 session. To try ooze in an ordinary window:\n"
	"  $ ooze-window --preview -- oozectl demo\n"
	"  # To show the overlay above the whole session:\n"
	"  $ ooze-window &\n"
	"\n"
	"Above the session:\n"
	"  --connector NAME  the monitor, as the session names it; default: the first\n"
	"  --hide-cursor     X11: hide the session's own cursor\n"
	"  --no-pointer      X11: the session's cursor does not move the pointer main\n"
	"\n"
	"In a window:\n"
	"  --preview         an ordinary window, whose mouse moves the pointer main\n"
	"  --size WxH        its first size; default: the backdrop's, or 1280x720\n"
	"  --backdrop FILE   a PNG or JPEG to show beneath the overlay\n"
	"  --private         start a daemon of its own, even if one is running\n"
	"  --config FILE     the same, with this configuration, reloaded when saved\n"
	"  -- COMMAND...     run this against the daemon, and end when it does\n"
	"\n"
	"Either way:\n"
	"  --screen NAME     show this [screen] of the configuration; default: main\n"
	"  --socket PATH     default: $OOZE_SOCKET, else " DEFAULT_SOCKET_PATH "\n"
	"  --help, --version\n";

static const struct option known[] = {
	{"connector", required_argument, NULL, 'c'},
	{"hide-cursor", no_argument, NULL, 'i'},
	{"no-pointer", no_argument, NULL, 'n'},
	{"socket", required_argument, NULL, 's'},
	{"preview", no_argument, NULL, 'p'},
	{"size", required_argument, NULL, 'z'},
	{"backdrop", required_argument, NULL, 'b'},
	{"private", no_argument, NULL, 'r'},
	{"config", required_argument, NULL, 'f'},
	{"help", no_argument, NULL, 'h'},
	{"version", no_argument, NULL, 'v'},
	{"screen", required_argument, NULL, 'e'},
	{0},
};

static int take_size(struct arguments *arguments, const char *text, struct problem *problem)
{
	static const struct field field = {
		.name = "size", .type = VALUE_DIMENSIONS, .max = WINDOW_SIDE_MAX};
	struct value value;

	if (value_parse(&field, text, &value, problem))
		return problem_set(problem, -EINVAL, "--size: %s", problem->message);
	arguments->width = value.dimensions.width;
	arguments->height = value.dimensions.height;
	if (!window_size_is_valid(arguments->width, arguments->height))
		return problem_set(problem, -EINVAL, "--size: a window has %d pixels at most",
				   WINDOW_PIXELS_MAX);
	return 0;
}

static int take(struct arguments *arguments, int letter, const char *word, struct problem *problem)
{
	switch (letter) {
	case 'c':
		arguments->connector = optarg;
		return 0;
	case 'e':
		arguments->screen = optarg;
		return value_parse(&(struct field){.name = "--screen", .type = VALUE_NAME}, optarg,
				   &(struct value){0}, problem);
	case 'i':
		arguments->hide_cursor = true;
		return 0;
	case 'n':
		arguments->no_pointer = true;
		return 0;
	case 's':
		arguments->socket = optarg;
		return 0;
	case 'p':
		arguments->preview = true;
		return 0;
	case 'z':
		return take_size(arguments, optarg, problem);
	case 'b':
		arguments->backdrop = optarg;
		return 0;
	case 'f':
		arguments->config = optarg;
		arguments->private_daemon = true;
		return 0;
	case 'r':
		arguments->private_daemon = true;
		return 0;
	case 'h':
		arguments->help = true;
		return 0;
	case 'v':
		arguments->version = true;
		return 0;
	default:
		return long_options_refuse(known, letter, word, problem);
	}
}

static int check(const struct arguments *arguments, struct problem *problem)
{
	if (arguments->preview && arguments->connector)
		return problem_set(problem, -EINVAL, "a preview has no --connector");
	if (!arguments->preview && (arguments->width || arguments->backdrop ||
				    arguments->private_daemon || arguments->command))
		return problem_set(problem, -EINVAL,
				   "--size, --backdrop, --private, --config and a command need "
				   "--preview");
	return 0;
}

int arguments_parse(struct arguments *arguments, int argc, char **argv, struct problem *problem)
{
	*arguments = (struct arguments){0};
	while (optind < argc) {
		const char *word = argv[optind];

		if (strcmp(word, "--") == 0) {
			arguments->command = optind + 1 < argc ? argv + optind + 1 : NULL;
			break;
		}

		int error =
			take(arguments, getopt_long(argc, argv, "+:h", known, NULL), word, problem);
		if (error)
			return error;
	}
	return check(arguments, problem);
}
