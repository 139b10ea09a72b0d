/*
 * The commands that oozectl has beside the protocol's requests. Dispatch, the checking of
 * arguments, help, completion and the manual's reference all follow from these rows.
 *
 * COMMAND() gives a function in commands/, and then a `struct request_spec`. One that has a
 * request's name takes that request's place. REQUEST() gives a request a function, and keeps its
 * description. Each command also has an example, in help/examples.c.
 * Whoever includes this file defines those two; catalogue.c has the other macros.
 */

/* clang-format off */
REQUEST(command_timer_wait, "timer wait")

COMMAND(command_timer_hold, "timer hold",
	"stop a timer while a command runs, and exit as the command does",
	.flags = FLAG_OPTIONAL,
	.arguments = {
		{"NAME", VALUE_PATTERN, .help = "the timer's name, or a pattern with *"},
		PROGRAM("runs even if the daemon is down; with none, the hold lasts until oozectl is ended")})

COMMAND(command_image_set, "image set", "store an image, for pictures to show or timers to use as an icon",
	.arguments = {
		{"NAME", VALUE_NAME, .help = "the image's name"},
		TEXT("FILE|WxH", "a PNG or a JPEG, or the size of the RGBA bytes on standard input")},
	.options = &image_option_table)

COMMAND(command_gauge_feed, "gauge feed",
	"show each line of standard input as wob does, for 1s or as long as --for says",
	.arguments = {{"NAME", VALUE_NAME, .help = "the gauge's name"}},
	.options = &gauge_option_table)

COMMAND(command_watch, "watch", "print events as they happen, or run a command for each",
	.flags = FLAG_QUESTION | FLAG_OPTIONAL,
	.arguments = {{"PATTERN", VALUE_PATTERN, .help = "only the timers and cones whose names match"}},
	.options = OPTIONS(
		TEXT("event", "only events of this type, such as timer.expired or sight.*; may be repeated"),
		TEXT("exec", "run this shell command for each event, with its fields in OOZE_* variables"),
		FLAG("reconnect", "wait for the daemon whenever it is down"),
		{"count", VALUE_INTEGER, "exit after this many events", .min = 1, .max = 1e9}))

COMMAND(command_meter, "meter", "let a game play while a timer counts down, and freeze it otherwise",
	.flags = FLAG_QUESTION | FLAG_OPTIONAL,
	.arguments = {
		{"NAME", VALUE_NAME, .help = "the persistent timer that holds the credit"},
		PROGRAM("the game, which is started once there is credit")},
	.options = OPTIONS(
		{"continue", VALUE_DURATION, .help = "how long to wait for a coin at zero (default 10s)"},
		{"pid", VALUE_INTEGER, "meter this running process in place of a command", .min = 1, .max = 1e9},
		{"launcher", VALUE_INTEGER, "as --pid, for a script that tidies up after its game", .min = 1, .max = 1e9},
		TEXT("while", "let the running process go as soon as this file is removed")))

COMMAND(command_snapshot, "snapshot", "save the overlay as it is now, with its transparency",
	.flags = FLAG_QUESTION,
	.arguments = {TEXT("FILE.png", "where to write it; - is standard output")})

COMMAND(command_takings_list, "takings list",
	"list the coins, and the other changes to persistent timers",
	.flags = FLAG_QUESTION | FLAG_OPTIONAL,
	.arguments = {{"PATTERN", VALUE_PATTERN, .help = "only these timers; * stands for anything"}},
	.options = OPTIONS(TEXT("since", "from this date on, such as 2026-12-24 or yesterday"),
		TEXT("until", "up to the end of this date"),
		{"after", VALUE_INTEGER, "only rows whose id is higher", .max = 2e9},
		{"limit", VALUE_INTEGER, "at most this many rows", .min = 1, .max = 50000},
		FLAG("csv", "write CSV, for a spreadsheet")))

COMMAND(command_wall_load, "wall load", "replace a name's walls with those of a file",
	.arguments = {
		{"NAME", VALUE_NAME, .help = "the wall's name"},
		TEXT("FILE", "a row of x1 y1 x2 y2 for each wall, or a Tiled or Universal VTT map; - is standard input")},
	.options = OPTIONS(
		{"space", VALUE_NAME, .help = "the space that its coordinates are in"},
		TEXT("layer", "take only this layer or group of a map; may be repeated"),
		TEXT("solid", "take this tile layer of a map, with its tiles as blocks; may be repeated")))

COMMAND(command_device_watch, "device watch", "print the codes of buttons as they are pressed",
	.flags = FLAG_QUESTION)

COMMAND(command_batch, "batch", "make a file's requests, all or none, in one frame",
	.flags = FLAG_OPTIONAL,
	.arguments = {TEXT("FILE", "a request on each line (default standard input)")})

COMMAND(command_relay, "relay", "join standard input and output to the socket",
	.flags = FLAG_QUESTION)

COMMAND(command_run, "run", "run a program with the overlay above it, and exit as it does",
	.arguments = {PROGRAM("a full-screen program, or whatever starts one")})

COMMAND(command_selftest, "selftest",
	"show a test pattern, count the program's frames, and print a report",
	.flags = FLAG_QUESTION)

COMMAND(command_doctor, "doctor", "explain who owns the screen, and what to do next",
	.flags = FLAG_QUESTION)

COMMAND(command_demo, "demo", "play a short scene of goo, timers and a sight cone",
	.options = OPTIONS(
		TEXT("record", "step a daemon that has --clock manual, and write an animated PNG")))

COMMAND(command_record, "record", "turn PAM images on standard input into an animated PNG",
	.arguments = {TEXT("FILE.png", "where to write it")},
	.options = OPTIONS(
		{"fps", VALUE_INTEGER, "pictures a second (default 30)", .min = 1, .max = 100}))
/* clang-format on */
