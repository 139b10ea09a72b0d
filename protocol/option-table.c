/* Every option. The parser, help, completion and the manual's reference all come from here. */
#include "protocol/limit.h"
#include "protocol/options.h"

#define CHOICES(...)                                                                               \
	.choices = (const char *const[])                                                           \
	{                                                                                          \
		__VA_ARGS__, NULL                                                                  \
	}
#define TABLE(name, ...)                                                                           \
	static const struct field name##_fields[] = {__VA_ARGS__};                                 \
	_Static_assert(ARRAY_LENGTH(name##_fields) <= OPTIONS_MAX, "too many options");            \
	const struct option_table name##_option_table = {name##_fields, ARRAY_LENGTH(name##_fields)}
#define OPTION(index, key, kind, ...)                                                              \
	[index] = {.name = key, .type = VALUE_##kind, .help = __VA_ARGS__}

#define OWNED_HELP "remove it when this connection ends"
#define SPACE_HELP "the space that its coordinates are in"

/* clang-format off */
TABLE(timer,
OPTION(TIMER_OPTION_IF_READY, "if-ready", BOOLEAN, "spend a charge, or fail with not-ready"),
OPTION(TIMER_OPTION_IF_MISSING, "if-missing", BOOLEAN, "change nothing if the timer exists"),
OPTION(TIMER_OPTION_PAUSED, "paused", BOOLEAN, "set the pause flag"),
OPTION(TIMER_OPTION_CHARGES, "charges", INTEGER,
	"how many uses it stores; one returns per duration (default 1)", .min = 1, .max = 1000),
OPTION(TIMER_OPTION_RATE, "rate", NUMBER,
	"the speed of its clock (default 1)", .min = 0, .max = 1000),
OPTION(TIMER_OPTION_REPEAT, "repeat", BOOLEAN, "start again each time it expires"),
OPTION(TIMER_OPTION_MAX, "max", DURATION, "the most that add can bring it to"),
OPTION(TIMER_OPTION_PERSIST, "persist", BOOLEAN, "keep it on disk, through restarts and power cuts"),
OPTION(TIMER_OPTION_OWNED, "owned", BOOLEAN, OWNED_HELP),
OPTION(TIMER_OPTION_PROGRESS, "progress", NUMBER,
	"make it a gauge that stands at this progress, from 0 to 1", .min = 0, .max = 1),
OPTION(TIMER_OPTION_RESET_ON_INPUT, "reset-on-input", BOOLEAN, "start again on any input"),
OPTION(TIMER_OPTION_ARM_ON_INPUT, "arm-on-input", BOOLEAN,
	"wait, hidden, for input; input also starts it once it has expired"),
OPTION(TIMER_OPTION_SHOW_LAST, "show-last", DURATION, "show it only when this much or less remains"),
OPTION(TIMER_OPTION_AT, "at", PLACE,
	"its centre: X,Y, or center (the default), top, top-right and so on"),
OPTION(TIMER_OPTION_SIZE, "size", SIZE, "96, 120x48, or a share of the shorter side (default 20%)"),
OPTION(TIMER_OPTION_SPACE, "space", NAME, SPACE_HELP),
OPTION(TIMER_OPTION_FOLLOW, "follow", NAME, "the pointer that it stays on"),
OPTION(TIMER_OPTION_Z, "z", INTEGER,
	"higher is drawn above lower (default 0)", .min = -1e6, .max = 1e6),
OPTION(TIMER_OPTION_HIDDEN, "hidden", BOOLEAN, "never draw it"),
OPTION(TIMER_OPTION_KEEP, "keep", BOOLEAN, "go on showing it at zero"),
OPTION(TIMER_OPTION_SHAPE, "shape", CHOICE,
	"its outline", CHOICES("rect", "rounded", "circle", "ring", "bar")),
OPTION(TIMER_OPTION_FILL, "fill", CHOICE,
	"paint the time that remains, or the time that has passed", CHOICES("drain", "grow")),
OPTION(TIMER_OPTION_DIRECTION, "direction", CHOICE,
	"the way that the hand turns", CHOICES("cw", "ccw")),
OPTION(TIMER_OPTION_START_ANGLE, "start-angle", ANGLE,
	"where the hand starts (default 90, the top)"),
OPTION(TIMER_OPTION_COLOR, "color", COLOR, "the colour of the sweep"),
OPTION(TIMER_OPTION_BACKGROUND, "background", COLOR, "the colour behind the sweep"),
OPTION(TIMER_OPTION_EDGE, "edge", COLOR, "the colour of the hand"),
OPTION(TIMER_OPTION_ICON, "icon", NAME, "the image under the sweep"),
OPTION(TIMER_OPTION_DIGITS, "digits", BOOLEAN, "show the time that remains (default yes)"),
OPTION(TIMER_OPTION_LABEL, "label", TEXT, "a caption", .max = LIMIT_LABEL_BYTES),
OPTION(TIMER_OPTION_EXPIRED_LABEL, "expired-label", TEXT,
	"the caption at zero", .max = LIMIT_LABEL_BYTES),
OPTION(TIMER_OPTION_WARN, "warn", DURATION,
	"change colour, and emit timer.warning, when this much remains"),
OPTION(TIMER_OPTION_FINISH, "finish", CHOICE,
	"the effect when it expires", CHOICES("none", "flash", "pulse")),
OPTION(TIMER_OPTION_STYLE, "style", NAME, "options from a [style] section, or plain"));

TABLE(add,
OPTION(ADD_OPTION_ONCE, "once", TEXT,
	"an ID, such as a payment's; a repeated ID adds nothing", .max = LIMIT_ONCE_BYTES));

TABLE(wait,
OPTION(WAIT_OPTION_UNTIL, "until", CHOICE, "the state to wait for", CHOICES("expired", "running")),
OPTION(WAIT_OPTION_TIMEOUT, "timeout", DURATION, "give up after this long"));

TABLE(image,
OPTION(IMAGE_OPTION_OWNED, "owned", BOOLEAN, OWNED_HELP),
OPTION(IMAGE_OPTION_TEMPORARY, "temporary", BOOLEAN,
	"remove it when room is needed, if no timer shows it"));

TABLE(space,
OPTION(SPACE_OPTION_FIT, "fit", CHOICE,
	"keep its proportions, or fill the screen", CHOICES("contain", "stretch")));

TABLE(pointer,
OPTION(POINTER_OPTION_TRAIL, "trail", INTEGER,
	"the number of discs (default 30); 1 leaves no trail", .min = 1, .max = 256),
OPTION(POINTER_OPTION_RADIUS, "radius", NUMBER,
	"the radius of the head (default 18)", .min = 0.5, .max = 1024),
OPTION(POINTER_OPTION_OUTLINE, "outline", NUMBER,
	"the width of the outline (default 3)", .min = 0, .max = 256),
OPTION(POINTER_OPTION_FLOW, "flow", NUMBER,
	"higher keeps the discs closer together (default 2)", .min = 0.01, .max = 1000),
OPTION(POINTER_OPTION_SCALE, "scale", NUMBER,
	"how much the tail narrows, from 0 to 1 (default 0.75)", .min = 0, .max = 1),
OPTION(POINTER_OPTION_COLOR, "color", COLOR, "the colour of the body"),
OPTION(POINTER_OPTION_OUTLINE_COLOR, "outline-color", COLOR, "the colour of the outline"),
OPTION(POINTER_OPTION_HIDE_AFTER, "hide-after", DURATION,
	"hide it after this long without motion; 0 never does"),
OPTION(POINTER_OPTION_HIDDEN, "hidden", BOOLEAN, "never draw it"),
OPTION(POINTER_OPTION_SPACE, "space", NAME, SPACE_HELP),
OPTION(POINTER_OPTION_OWNED, "owned", BOOLEAN, OWNED_HELP));

TABLE(cone,
OPTION(CONE_OPTION_AT, "at", PLACE, "the eye"),
OPTION(CONE_OPTION_FACING, "facing", ANGLE, "where it looks: 0 is right, 90 is up"),
OPTION(CONE_OPTION_FOV, "fov", NUMBER, "the whole angle, from 0 to 360", .min = 0, .max = 360),
OPTION(CONE_OPTION_RANGE, "range", DISTANCE, "how far it sees"),
OPTION(CONE_OPTION_SHOW, "show", BOOLEAN, "draw it"),
OPTION(CONE_OPTION_COLOR, "color", COLOR, "the colour that it is drawn in"),
OPTION(CONE_OPTION_SWEEP, "sweep", SPAN, "turn from facing+A to facing+B and back"),
OPTION(CONE_OPTION_PERIOD, "period", DURATION, "the time of one sweep, there and back"),
OPTION(CONE_OPTION_TRACK, "track", NAME, "the target that it turns to while it sees it"),
OPTION(CONE_OPTION_TURN_RATE, "turn-rate", NUMBER,
	"degrees a second, while it tracks", .min = 0, .max = 1e7),
OPTION(CONE_OPTION_SPACE, "space", NAME, SPACE_HELP),
OPTION(CONE_OPTION_OWNED, "owned", BOOLEAN, OWNED_HELP));

TABLE(wall,
OPTION(WALL_OPTION_CLOSED, "closed", BOOLEAN, "join the last point to the first"),
OPTION(WALL_OPTION_SEGMENTS, "segments", BOOLEAN, "take the points in pairs, a wall for each"),
OPTION(WALL_OPTION_SPACE, "space", NAME, SPACE_HELP),
OPTION(WALL_OPTION_OWNED, "owned", BOOLEAN, OWNED_HELP),
OPTION(WALL_OPTION_MORE, "more", BOOLEAN,
	"hold these back until a wall add on this connection ends without more"));

TABLE(target,
OPTION(TARGET_OPTION_AT, "at", PLACE, "its centre"),
OPTION(TARGET_OPTION_RADIUS, "radius", DISTANCE, "it is seen if any part of this disc is"),
OPTION(TARGET_OPTION_SPACE, "space", NAME, SPACE_HELP),
OPTION(TARGET_OPTION_OWNED, "owned", BOOLEAN, OWNED_HELP));

TABLE(sees,
OPTION(SEES_OPTION_EXPLAIN, "explain", BOOLEAN, "say why each is seen or not"));
/* clang-format on */
