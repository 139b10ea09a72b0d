#include "daemon/arguments.h"

#include <stdlib.h>
#include <string.h>

#include "common/long-options.h"
#include "daemon/config/load.h"
#include "daemon/memory.h"
#include "daemon/store/date.h"
#include "protocol/limit.h"

#define DEFAULT_STATE_DIR LOCALSTATEDIR "/lib/ooze"

const char arguments_help[] =
	"Usage: oozed [OPTION]...\n"
	"Draw timers, text, pictures and more above the program on the screen.\n"
	"\n"
	"Example:\n"
	"  # The service oozed runs it for you. To try a setting:\n"
	"  $ oozed --check-config --set display.rotate=90\n"
	"  # A daemon of your own, which opens no device:\n"
	"  $ export OOZE_SOCKET=test.sock\n"
	"  $ oozed --output headless --no-input --state-dir test-state &\n"
	"  $ sleep 1; oozectl status --field output\n"
	"  headless\n"
	"  $ kill $!\n"
	"\n"
	"Configuration:\n"
	"  --config FILE            read FILE, not " SETTINGS_DEFAULT_PATH "\n"
	"  --check-config           check the configuration, and exit\n"
	"  --set SECTION.KEY=VALUE  override one setting; may be repeated\n"
	"\n"
	"Sockets and files:\n"
	"  --socket PATH            default: $OOZE_SOCKET, else " DEFAULT_SOCKET_PATH "\n"
	"  --draw-socket PATH       a second socket, on which credit cannot be changed\n"
	"  --state-dir DIR          keep persistent timers in DIR, not " DEFAULT_STATE_DIR "\n"
	"\n"
	"Screen, input and time:\n"
	"  --output KIND            auto (default), drm, fbdev, primary, window, headless\n"
	"  --size WxH               the screen's size while there is no display\n"
	"  --no-input               open no input device\n"
	"  --clock real|manual      a manual clock moves only by oozectl clock\n"
	"  --date DATE              the date at which a manual clock starts\n"
	"\n"
	"  --help, --version\n"
	"\n"
	"The whole manual: man oozed, and man ooze.conf\n";

static const struct option known[] = {
	{"config", required_argument, NULL, 'c'},
	{"check-config", no_argument, NULL, 'k'},
	{"set", required_argument, NULL, 'e'},
	{"socket", required_argument, NULL, 's'},
	{"state-dir", required_argument, NULL, 'd'},
	{"output", required_argument, NULL, 'o'},
	{"size", required_argument, NULL, 'z'},
	{"no-input", no_argument, NULL, 'n'},
	{"clock", required_argument, NULL, 't'},
	{"date", required_argument, NULL, 'a'},
	{"help", no_argument, NULL, 'h'},
	{"version", no_argument, NULL, 'v'},
	{"draw-socket", required_argument, NULL, 'w'},
	{0},
};

static int take_clock(struct arguments *arguments, const char *text, struct problem *problem)
{
	static const char *const clocks[] = {"real", "manual", NULL};
	static const struct field field = {
		.name = "clock", .type = VALUE_CHOICE, .choices = clocks};
	struct value value;

	if (value_parse(&field, text, &value, problem))
		return problem_set(problem, -EINVAL, "--clock: %s", problem->message);
	arguments->manual_clock = value.choice == 1;
	return 0;
}

static int take(struct arguments *arguments, int letter, const char *word, struct problem *problem)
{
	switch (letter) {
	case 'c':
		arguments->config = optarg;
		return 0;
	case 'k':
		arguments->check_config = true;
		return 0;
	case 'e':
		arguments->overrides[arguments->override_count++] = optarg;
		return 0;
	case 's':
		arguments->socket = optarg;
		return 0;
	case 'w':
		arguments->draw_socket = optarg;
		return 0;
	case 'd':
		arguments->state_dir = optarg;
		return 0;
	case 'o':
		arguments->output = optarg;
		return 0;
	case 'z':
		arguments->size = optarg;
		return 0;
	case 'n':
		arguments->no_input = true;
		return 0;
	case 't':
		return take_clock(arguments, optarg, problem);
	case 'a':
		arguments->has_date = true;
		return date_parse_moment(optarg, time(NULL), &arguments->date_ns, problem);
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

int arguments_parse(struct arguments *arguments, int argc, char **argv, struct problem *problem)
{
	const char *socket = getenv("OOZE_SOCKET");

	*arguments = (struct arguments){
		.overrides = memory_resize(NULL, (size_t)argc, sizeof(char *)),
		.socket = socket && *socket ? socket : DEFAULT_SOCKET_PATH,
		.state_dir = DEFAULT_STATE_DIR,
	};
	while (optind < argc) {
		const char *word = argv[optind];
		int letter = getopt_long(argc, argv, "+:h", known, NULL);
		int error = take(arguments, letter, word, problem);
		if (error)
			return problem_set(problem, error, "%s (see 'oozed --help')",
					   problem->message);
	}
	if (arguments->has_date && !arguments->manual_clock)
		return problem_set(problem, -EINVAL, "--date needs --clock manual");
	return 0;
}

void arguments_finish(struct arguments *arguments)
{
	free(arguments->overrides);
}

static int override_display(struct settings *settings, const char *key, const char *text,
			    struct problem *problem)
{
	if (text && output_settings_set(&settings->display, key, text, problem))
		return problem_set(problem, -EINVAL, "--%s: %s (see 'oozed --help')", key,
				   problem->message);
	return 0;
}

/* With --output headless or window, the daemon opens no device for any screen. */
static void override_screens(struct settings *settings)
{
	for (size_t i = 0; i < settings->screens.count; i++)
		if (!output_settings_use_devices(&settings->display) &&
		    output_settings_use_devices(&settings->screen_outputs[i]))
			settings->screen_outputs[i].kind = settings->display.kind;
}

int arguments_load_settings(const struct arguments *arguments, struct settings **settings,
			    struct problem *problem)
{
	struct settings *loaded = NULL;
	int error = settings_load(arguments->config, arguments->overrides,
				  arguments->override_count, &loaded, problem);

	if (!error)
		error = override_display(loaded, "output", arguments->output, problem);
	if (!error && arguments->output)
		override_screens(loaded);
	if (!error)
		error = override_display(loaded, "size", arguments->size, problem);
	if (error)
		settings_destroy(loaded);
	else
		*settings = loaded;
	return error;
}
