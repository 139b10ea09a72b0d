/* Every request. The parser, help, completion and the manual's reference all come from here. */
#include "protocol/limit.h"
#include "protocol/request.h"
#include "protocol/window.h"

#define ARGUMENT(word, kind, ...)                                                                  \
	{                                                                                          \
		.name = word, .type = VALUE_##kind, .help = __VA_ARGS__                            \
	}
#define ONE(noun) ARGUMENT("NAME", NAME, "the " noun "'s name")
#define SOME(noun) ARGUMENT("NAME", PATTERN, "the " noun "'s name, or a pattern with *")
#define FILTER ARGUMENT("PATTERN", PATTERN, "only names that match; * stands for anything")
#define CORNER ARGUMENT("X,Y", POINT, "a point of the wall")
#define REQUEST(id, words, what, ...) [REQUEST_##id] = {.name = words, .help = what, __VA_ARGS__}
#define LISTING(id, words, what)                                                                   \
	REQUEST(id, words, what, .flags = FLAG_QUESTION | FLAG_LISTING | FLAG_OPTIONAL,            \
		.arguments = {FILTER})

/* clang-format off */
#define WIDGET(id, noun, plural, what) \
REQUEST(id##_SET, #noun " set", what, \
	.flags = FLAG_SHOWS, .options = &noun##_option_table, .arguments = {SOME(#noun)}), \
REQUEST(id##_GET, #noun " get", "read where a " #noun " is, and whether it is shown", \
	.flags = FLAG_QUESTION, .arguments = {ONE(#noun)}), \
LISTING(id##_LIST, #noun " list", "list the " plural), \
REQUEST(id##_REMOVE, #noun " remove", "remove a " #noun, .arguments = {SOME(#noun)})

const struct request_spec request_table[REQUEST_COUNT] = {
REQUEST(TIMER_START, "timer start", "start or restart a timer",
	.flags = FLAG_SHOWS, .options = &timer_option_table,
	.arguments = {ONE("timer"), ARGUMENT("DURATION", DURATION, "such as 90, 2.5s, 3m or 1:30")}),
REQUEST(TIMER_ADD, "timer add", "add time to a timer, or take some away",
	.options = &add_option_table,
	.arguments = {SOME("timer"),
		ARGUMENT("DURATION", DURATION, "the time to add; -30s takes away", .min = -1)}),
REQUEST(TIMER_SET, "timer set", "change a timer's options without restarting it",
	.options = &timer_option_table, .arguments = {SOME("timer")}),
REQUEST(TIMER_PAUSE, "timer pause", "pause a timer", .arguments = {SOME("timer")}),
REQUEST(TIMER_RESUME, "timer resume", "resume a paused timer", .arguments = {SOME("timer")}),
REQUEST(TIMER_CANCEL, "timer cancel", "remove a timer",
	.options = &cancel_option_table, .arguments = {SOME("timer")}),
REQUEST(TIMER_GET, "timer get", "read a timer",
	.flags = FLAG_QUESTION, .arguments = {ONE("timer")}),
LISTING(TIMER_LIST, "timer list", "list the timers"),
REQUEST(TIMER_HOLD, "timer hold", "stop a timer until this connection ends",
	.flags = FLAG_CONTROL, .arguments = {SOME("timer")}),
REQUEST(TIMER_RELEASE, "timer release", "give up one of this connection's holds on a timer",
	.flags = FLAG_CONTROL, .arguments = {SOME("timer")}),
REQUEST(TIMER_WAIT, "timer wait", "wait until a timer has expired, or is running",
	.flags = FLAG_QUESTION, .options = &wait_option_table, .arguments = {ONE("timer")}),
REQUEST(TIMER_USE, "timer use", "spend a charge of a timer, and keep its options",
	.arguments = {ONE("timer")}),
REQUEST(TIMER_RUN, "timer run", "let a metered timer run until this connection ends",
	.flags = FLAG_CONTROL, .arguments = {ONE("timer")}),

REQUEST(TAKINGS_LIST, "takings list", "list the coins, and the other changes to persistent timers",
	.flags = FLAG_QUESTION | FLAG_LISTING | FLAG_OPTIONAL,
	.options = &takings_list_option_table, .arguments = {FILTER}),
REQUEST(TAKINGS_TOTAL, "takings total", "add up the coins",
	.flags = FLAG_QUESTION | FLAG_OPTIONAL,
	.options = &takings_total_option_table, .arguments = {FILTER}),
REQUEST(STORAGE_ACKNOWLEDGE, "storage acknowledge", "clear the warning storage=recovered or damaged from status",
	.flags = FLAG_CONTROL),

REQUEST(IMAGE_SET, "image set", "store an image; W*H*4 bytes of straight RGBA follow the line",
	.options = &image_option_table,
	.arguments = {ONE("image"),
		ARGUMENT("WxH", DIMENSIONS, "its size in pixels", .max = LIMIT_IMAGE_SIDE)}),
REQUEST(IMAGE_REMOVE, "image remove", "remove an image", .arguments = {SOME("image")}),
LISTING(IMAGE_LIST, "image list", "list the images"),

WIDGET(TEXT, text, "texts", "show words, or change the options given"),
WIDGET(PICTURE, picture, "pictures", "show an image, or change the options given"),
WIDGET(BOX, box, "boxes", "show a rectangle, or change the options given"),
WIDGET(GAUGE, gauge, "gauges", "show a value as a bar, or change the options given"),

REQUEST(POINTER_MOVE, "pointer move", "move a pointer, creating it if need be",
	.flags = FLAG_SHOWS, .options = &pointer_option_table,
	.arguments = {ONE("pointer"), ARGUMENT("X,Y", POINT, "where it goes")}),
REQUEST(POINTER_SET, "pointer set", "change how a pointer looks",
	.options = &pointer_option_table, .arguments = {SOME("pointer")}),
REQUEST(POINTER_GET, "pointer get", "read a pointer's position",
	.flags = FLAG_QUESTION, .arguments = {ONE("pointer")}),
LISTING(POINTER_LIST, "pointer list", "list the pointers"),
REQUEST(POINTER_REMOVE, "pointer remove", "remove a pointer", .arguments = {SOME("pointer")}),
REQUEST(DEVICE_LIST, "device list", "say what each input device does, or why it is ignored",
	.flags = FLAG_QUESTION | FLAG_LISTING),
REQUEST(ACTIVITY, "activity", "count as input, for the idle timers", .flags = 0),

REQUEST(CONE_SET, "cone set", "create a sight cone, or change the options given",
	.flags = FLAG_SHOWS, .options = &cone_option_table, .arguments = {SOME("cone")}),
REQUEST(CONE_GET, "cone get", "read a cone", .flags = FLAG_QUESTION, .arguments = {ONE("cone")}),
LISTING(CONE_LIST, "cone list", "list the cones"),
REQUEST(CONE_REMOVE, "cone remove", "remove a cone", .arguments = {SOME("cone")}),
REQUEST(CONE_REGION, "cone region", "list the vertices of the region that a cone sees",
	.flags = FLAG_QUESTION | FLAG_LISTING, .arguments = {ONE("cone")}),
REQUEST(WALL_SET, "wall set", "replace a name's walls with a line through the points",
	.flags = FLAG_REPEATS, .options = &wall_option_table,
	.arguments = {ONE("wall"), CORNER, CORNER}),
REQUEST(WALL_ADD, "wall add", "add a line through the points to a name's walls",
	.flags = FLAG_REPEATS, .options = &wall_option_table,
	.arguments = {ONE("wall"), CORNER, CORNER}),
LISTING(WALL_LIST, "wall list", "list the walls' names"),
REQUEST(WALL_REMOVE, "wall remove", "remove a name's walls", .arguments = {SOME("wall")}),
REQUEST(TARGET_SET, "target set", "create or move something for cones to see",
	.options = &target_option_table, .arguments = {SOME("target")}),
LISTING(TARGET_LIST, "target list", "list the targets"),
REQUEST(TARGET_REMOVE, "target remove", "remove a target", .arguments = {SOME("target")}),
REQUEST(SEES, "sees", "ask whether a cone sees points, targets or pointers",
	.flags = FLAG_QUESTION | FLAG_REPEATS, .options = &sees_option_table,
	.arguments = {ARGUMENT("CONE", PATTERN, "the cone's name, or a pattern with *"),
		ARGUMENT("X,Y|NAME", SUBJECT, "a point, a target or a pointer")}),

REQUEST(SPACE_SET, "space set", "define a game's own coordinates",
	.options = &space_option_table,
	.arguments = {ONE("space"),
		ARGUMENT("WxH", DIMENSIONS, "its size, such as 320x240", .max = LIMIT_COORDINATE)}),
LISTING(SPACE_LIST, "space list", "list the spaces"),
REQUEST(SPACE_REMOVE, "space remove", "remove a space", .arguments = {SOME("space")}),

REQUEST(WATCH, "watch", "receive events from now on",
	.flags = FLAG_QUESTION | FLAG_OPTIONAL, .arguments = {FILTER}),
REQUEST(BEGIN, "begin", "queue the requests that follow, until commit", .flags = FLAG_CONTROL),
REQUEST(COMMIT, "commit", "make the queued requests, all or none, in one frame",
	.flags = FLAG_CONTROL | FLAG_LISTING),
REQUEST(CLEAR, "clear", "remove all that matches, except spaces and persistent or protected timers",
	.arguments = {FILTER}),
REQUEST(RELOAD, "reload", "read the configuration again, or say what is wrong with it",
	.flags = FLAG_CONTROL),
REQUEST(STATUS, "status", "say whether the overlay is visible, and why not",
	.flags = FLAG_QUESTION),
REQUEST(SNAPSHOT, "snapshot", "fetch the overlay as it is now", .flags = FLAG_QUESTION),
REQUEST(CLOCK_ADVANCE, "clock advance", "move the manual clock on", .flags = FLAG_CONTROL,
	.arguments = {ARGUMENT("DURATION", DURATION, "by how much")}),
REQUEST(CLOCK_STEP, "clock step", "move the manual clock on by ticks of 1/60 s",
	.flags = FLAG_CONTROL | FLAG_OPTIONAL,
	.arguments = {ARGUMENT("N", INTEGER, "how many (default 1)", .min = 0, .max = 2073600000)}),
REQUEST(DISPLAY_OBJECTS, "display objects", "name the DRM objects that a lease must hold",
	.flags = FLAG_QUESTION | FLAG_INTERNAL),
REQUEST(DISPLAY_LEND, "display lend", "hand over a DRM lease, sent with the line",
	.flags = FLAG_CONTROL | FLAG_INTERNAL),
REQUEST(WINDOW_ATTACH, "window attach", "offer a window, by a socket sent with the line",
	.flags = FLAG_CONTROL | FLAG_INTERNAL,
	.arguments = {ARGUMENT("KIND", CHOICE, "what sort of window it is",
		.choices = (const char *const[]){WINDOW_KIND_NAMES, NULL})}),
};
/* clang-format on */
