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
#define OPTION(index, key, kind, group, ...)                                                       \
	[index] = {.name = key,                                                                    \
		   .type = VALUE_##kind,                                                           \
		   .purpose = PURPOSE_##group,                                                     \
		   .help = __VA_ARGS__}

#define SAME(index) (index)

#define OWNED_HELP "remove it when this connection ends; of use to a program that stays connected"
#define FORCE_HELP "do it even to a protected timer"
#define SIZE_HELP "96, 120x48, a share of the shorter side, or full"
#define SPACE_HELP "use the coordinates of this space: see space set"

/* clang-format off */
#define PLACEMENT_OPTIONS(size_help) \
OPTION(PLACEMENT_OPTION_AT, "at", PLACE, PLACE, \
	"a point, or an anchor such as top-right (default center)"), \
OPTION(PLACEMENT_OPTION_SIZE, "size", SIZE, PLACE, size_help), \
OPTION(PLACEMENT_OPTION_SPACE, "space", NAME, PLACE, SPACE_HELP), \
OPTION(PLACEMENT_OPTION_FOLLOW, "follow", NAME, PLACE, "stay on this pointer as it moves"), \
OPTION(PLACEMENT_OPTION_Z, "z", INTEGER, PLACE, \
	"higher is drawn above lower (default 0)", .min = -1e6, .max = 1e6), \
OPTION(PLACEMENT_OPTION_HIDDEN, "hidden", BOOLEAN, SHOWING, "never draw it"), \
OPTION(PLACEMENT_OPTION_ALIGN, "align", CHOICE, PLACE, \
	"which point of it lies on an X,Y given to at (default center)", .choices = anchor_names), \
OPTION(PLACEMENT_OPTION_OPACITY, "opacity", NUMBER, LOOKS, \
	"from 0, invisible, to 1 (the default)", .min = 0, .max = 1), \
OPTION(PLACEMENT_OPTION_FADE, "fade", DURATION, SHOWING, "fade in and out over this long"), \
OPTION(PLACEMENT_OPTION_BLINK, "blink", DURATION, SHOWING, \
	"be on for the first half of each such period"), \
OPTION(PLACEMENT_OPTION_TIMER, "timer", NAME, SHOWING, \
	"the timer for the option when, and for {time} in a text"), \
OPTION(PLACEMENT_OPTION_WHEN, "when", CHOICES, SHOWING, \
	"show it only while that timer is in one of these states", \
	CHOICES("running", "paused", "armed", "expired", "warning", "shown", "empty")), \
OPTION(PLACEMENT_OPTION_STYLE, "style", NAME, LOOKS, \
	"take options from this [style] section of the configuration; plain and classic are built in"), \
OPTION(PLACEMENT_OPTION_OWNED, "owned", BOOLEAN, LIFETIME, OWNED_HELP)

#define FACE_OPTIONS(INDEX) \
OPTION(INDEX(TIMER_OPTION_SHAPE), "shape", CHOICE, LOOKS, \
	"its outline", CHOICES("rect", "rounded", "circle", "ring", "bar")), \
OPTION(INDEX(TIMER_OPTION_FILL), "fill", CHOICE, LOOKS, \
	"paint the part that remains, or the part that has passed", CHOICES("drain", "grow")), \
OPTION(INDEX(TIMER_OPTION_DIRECTION), "direction", CHOICE, LOOKS, \
	"the way that the hand turns", CHOICES("cw", "ccw")), \
OPTION(INDEX(TIMER_OPTION_START_ANGLE), "start-angle", ANGLE, LOOKS, \
	"where the hand starts (default 90, the top)"), \
OPTION(INDEX(TIMER_OPTION_COLOR), "color", COLOR, LOOKS, "the colour of the sweep, which is the part that is painted"), \
OPTION(INDEX(TIMER_OPTION_BACKGROUND), "background", COLOR, LOOKS, "the colour behind the sweep"), \
OPTION(INDEX(TIMER_OPTION_EDGE), "edge", COLOR, LOOKS, "the colour of the hand, at the sweep's moving edge"), \
OPTION(INDEX(TIMER_OPTION_ICON), "icon", NAME, LOOKS, "the image under the sweep"), \
OPTION(INDEX(TIMER_OPTION_DIGITS), "digits", BOOLEAN, LOOKS, "show its digits (default yes)"), \
OPTION(INDEX(TIMER_OPTION_FORMAT), "format", CHOICE, LOOKS, "how the digits are written", \
	CHOICES("auto", "whole", "seconds", "days", "percent")), \
OPTION(INDEX(TIMER_OPTION_LABEL), "label", TEXT, LOOKS, "a caption", .max = LIMIT_LABEL_BYTES), \
FONT_OPTION(INDEX(TIMER_OPTION_FONT))

#define TIMER_OPTIONS \
PLACEMENT_OPTIONS(SIZE_HELP " (default 20%)"), \
FACE_OPTIONS(SAME), \
OPTION(TIMER_OPTION_EXPIRED_LABEL, "expired-label", TEXT, LOOKS, \
	"the caption at zero", .max = LIMIT_LABEL_BYTES), \
OPTION(TIMER_OPTION_WARN, "warn", DURATION, LOOKS, \
	"change colour, and emit timer.warning, when this much remains"), \
OPTION(TIMER_OPTION_FINISH, "finish", CHOICE, LOOKS, \
	"the effect when it expires", CHOICES("none", "flash", "pulse")), \
OPTION(TIMER_OPTION_KEEP, "keep", BOOLEAN, SHOWING, "go on showing it at zero"), \
OPTION(TIMER_OPTION_SHOW_LAST, "show-last", DURATION, SHOWING, \
	"show it only when this much or less remains"), \
OPTION(TIMER_OPTION_IF_READY, "if-ready", BOOLEAN, COOLDOWN, \
	"spend a charge if one is ready; otherwise change nothing, and answer no (not-ready)"), \
OPTION(TIMER_OPTION_IF_MISSING, "if-missing", BOOLEAN, LIFETIME, \
	"change nothing if the timer exists"), \
OPTION(TIMER_OPTION_PAUSED, "paused", BOOLEAN, COUNTING, "stand still until timer resume"), \
OPTION(TIMER_OPTION_CHARGES, "charges", INTEGER, COOLDOWN, \
	"how many uses it stores; one returns per duration (default 1)", .min = 1, .max = 1000), \
OPTION(TIMER_OPTION_RATE, "rate", NUMBER, COUNTING, \
	"the speed of its clock (default 1)", .min = 0, .max = 1000), \
OPTION(TIMER_OPTION_REPEAT, "repeat", BOOLEAN, COUNTING, "start again each time it expires"), \
OPTION(TIMER_OPTION_MAX, "max", DURATION, CREDIT, "the most that timer add can bring it to"), \
OPTION(TIMER_OPTION_PERSIST, "persist", BOOLEAN, LIFETIME, \
	"keep it on disk, through restarts and power cuts"), \
OPTION(TIMER_OPTION_PROTECTED, "protected", BOOLEAN, CREDIT, \
	"refuse any request that would take its credit away, unless that has force"), \
OPTION(TIMER_OPTION_METERED, "metered", BOOLEAN, CREDIT, \
	"count down only while oozectl meter, or timer run, lets a game play"), \
OPTION(TIMER_OPTION_FREE, "free", BOOLEAN, CREDIT, \
	"free play: meter lets games run, and spends nothing"), \
OPTION(TIMER_OPTION_FORCE, "force", BOOLEAN, CREDIT, FORCE_HELP), \
OPTION(TIMER_OPTION_PROGRESS, "progress", NUMBER, COUNTING, \
	"make it stand still at this progress, from 0 to 1", .min = 0, .max = 1), \
OPTION(TIMER_OPTION_RESET_ON_INPUT, "reset-on-input", BOOLEAN, IDLE, "start again on any input"), \
OPTION(TIMER_OPTION_ARM_ON_INPUT, "arm-on-input", BOOLEAN, IDLE, \
	"stay hidden until the first input; input also starts it once it has expired")

/* Those that stand in more than one table, at different indices. */
#define FOR_OPTION(index) OPTION(index, "for", DURATION, LIFETIME, \
	"remove it this long after its last set; 0 never does")
#define FONT_OPTION(index) OPTION(index, "font", TEXT, LOOKS, \
	"a font's family and style, such as DejaVu Sans Bold", .max = LIMIT_FONT_BYTES)
#define OUTLINE_COLOR_OPTION(index) OPTION(index, "outline-color", COLOR, LOOKS, \
	"the colour around the letters")
#define WIDTH_OPTION(index) OPTION(index, "width", DISTANCE, LOOKS, \
	"wrap at this width; a share is of the screen's width")
#define JUSTIFY_OPTION(index) OPTION(index, "justify", CHOICE, LOOKS, \
	"how its lines are set", CHOICES("center", "left", "right"))
#define FIT_OPTION(index) OPTION(index, "fit", CHOICE, LOOKS, \
	"how the image fills a size of another shape", CHOICES("contain", "cover", "stretch"))
#define SMOOTH_OPTION(index) OPTION(index, "smooth", BOOLEAN, LOOKS, \
	"blend its pixels when it is scaled; no keeps them square")
#define RADIUS_OPTION(index) OPTION(index, "radius", DISTANCE, LOOKS, "the radius of its corners")
#define BORDER_OPTION(index) OPTION(index, "border", DISTANCE, LOOKS, \
	"the width of a border, which lies inside the box")
#define BORDER_COLOR_OPTION(index) OPTION(index, "border-color", COLOR, LOOKS, \
	"the colour of the border")
#define OVERFLOW_COLOR_OPTION(index) OPTION(index, "overflow-color", COLOR, LOOKS, \
	"the colour of what is over max")
#define PERIOD_OPTIONS \
OPTION(TAKINGS_OPTION_SINCE, "since", TEXT, GENERAL, \
	"from this date on, such as 2026-12-24", .max = 64), \
OPTION(TAKINGS_OPTION_UNTIL, "until", TEXT, GENERAL, "up to this date", .max = 64)

TABLE(timer, TIMER_OPTIONS);

TABLE(text,
PLACEMENT_OPTIONS("the font's size: 24, or a share of the shorter side (default 6%)"),
OPTION(TEXT_OPTION_TEXT, "text", TEXT, CONTENT, "its words", .max = LIMIT_TEXT_BYTES),
FONT_OPTION(TEXT_OPTION_FONT),
OPTION(TEXT_OPTION_COLOR, "color", COLOR, LOOKS, "the colour of the letters"),
OUTLINE_COLOR_OPTION(TEXT_OPTION_OUTLINE_COLOR),
OPTION(TEXT_OPTION_BACKGROUND, "background", COLOR, LOOKS,
	"the colour of a plate behind the words"),
WIDTH_OPTION(TEXT_OPTION_WIDTH),
JUSTIFY_OPTION(TEXT_OPTION_JUSTIFY),
OPTION(TEXT_OPTION_CLOCK, "clock", BOOLEAN, CONTENT,
	"the words are a strftime pattern, such as %H:%M"),
FOR_OPTION(TEXT_OPTION_FOR));

TABLE(picture,
PLACEMENT_OPTIONS(SIZE_HELP " (default: the image's)"),
OPTION(PICTURE_OPTION_IMAGE, "image", NAME, CONTENT, "the image that it shows"),
FIT_OPTION(PICTURE_OPTION_FIT),
SMOOTH_OPTION(PICTURE_OPTION_SMOOTH),
FOR_OPTION(PICTURE_OPTION_FOR));

TABLE(box,
PLACEMENT_OPTIONS(SIZE_HELP),
OPTION(BOX_OPTION_COLOR, "color", COLOR, LOOKS, "the colour that fills it"),
RADIUS_OPTION(BOX_OPTION_RADIUS),
BORDER_OPTION(BOX_OPTION_BORDER),
BORDER_COLOR_OPTION(BOX_OPTION_BORDER_COLOR),
FOR_OPTION(BOX_OPTION_FOR));

TABLE(gauge,
PLACEMENT_OPTIONS(SIZE_HELP),
FACE_OPTIONS(GAUGE_LOOK),
OPTION(GAUGE_OPTION_VALUE, "value", NUMBER, CONTENT, "what it reads", .min = 0, .max = 1e15),
OPTION(GAUGE_OPTION_MAX, "max", NUMBER, CONTENT,
	"the value at which it is full (default 100)", .min = 1e-6, .max = 1e15),
OVERFLOW_COLOR_OPTION(GAUGE_OPTION_OVERFLOW_COLOR),
FOR_OPTION(GAUGE_OPTION_FOR));

TABLE(style,
TIMER_OPTIONS,
OUTLINE_COLOR_OPTION(STYLE_OPTION_OUTLINE_COLOR),
WIDTH_OPTION(STYLE_OPTION_WIDTH),
JUSTIFY_OPTION(STYLE_OPTION_JUSTIFY),
FIT_OPTION(STYLE_OPTION_FIT),
SMOOTH_OPTION(STYLE_OPTION_SMOOTH),
RADIUS_OPTION(STYLE_OPTION_RADIUS),
BORDER_OPTION(STYLE_OPTION_BORDER),
BORDER_COLOR_OPTION(STYLE_OPTION_BORDER_COLOR),
OVERFLOW_COLOR_OPTION(STYLE_OPTION_OVERFLOW_COLOR));

TABLE(add,
OPTION(ADD_OPTION_ONCE, "once", TEXT, GENERAL,
	"an ID, such as a payment's; a repeated ID adds nothing", .max = LIMIT_ONCE_BYTES),
OPTION(ADD_OPTION_VALUE, "value", TEXT, GENERAL,
	"what was paid, such as 0.50, for the takings", .max = 64),
OPTION(ADD_OPTION_FORCE, "force", BOOLEAN, GENERAL, FORCE_HELP));

TABLE(cancel,
OPTION(CANCEL_OPTION_FORCE, "force", BOOLEAN, GENERAL, FORCE_HELP));

TABLE(takings_list,
PERIOD_OPTIONS,
OPTION(TAKINGS_OPTION_AFTER, "after", INTEGER, GENERAL,
	"only rows whose id is higher", .min = 0, .max = 2e9),
OPTION(TAKINGS_OPTION_LIMIT, "limit", INTEGER, GENERAL,
	"at most this many rows; the reply says more=yes if there are others", .min = 1, .max = 50000));

TABLE(takings_total,
PERIOD_OPTIONS,
OPTION(TAKINGS_OPTION_BY, "by", CHOICE, GENERAL,
	"give a total for each", CHOICES("day", "source")));

TABLE(wait,
OPTION(WAIT_OPTION_UNTIL, "until", CHOICE, GENERAL,
	"the state to wait for", CHOICES("expired", "running")),
OPTION(WAIT_OPTION_TIMEOUT, "timeout", DURATION, GENERAL, "give up after this long"));

TABLE(image,
OPTION(IMAGE_OPTION_OWNED, "owned", BOOLEAN, GENERAL, OWNED_HELP),
OPTION(IMAGE_OPTION_TEMPORARY, "temporary", BOOLEAN, GENERAL,
	"remove it when room is needed, if nothing shows it"));

TABLE(space,
OPTION(SPACE_OPTION_FIT, "fit", CHOICE, GENERAL,
	"keep its proportions, or fill the screen", CHOICES("contain", "stretch")));

TABLE(pointer,
OPTION(POINTER_OPTION_TRAIL, "trail", INTEGER, LOOKS,
	"the number of discs (default 30); 1 leaves no trail", .min = 1, .max = 256),
OPTION(POINTER_OPTION_RADIUS, "radius", NUMBER, LOOKS,
	"the radius of the head (default 18)", .min = 0.5, .max = 1024),
OPTION(POINTER_OPTION_OUTLINE, "outline", NUMBER, LOOKS,
	"the width of the outline (default 3)", .min = 0, .max = 256),
OPTION(POINTER_OPTION_FLOW, "flow", NUMBER, LOOKS,
	"higher keeps the discs closer together (default 2)", .min = 0.01, .max = 1000),
OPTION(POINTER_OPTION_SCALE, "scale", NUMBER, LOOKS,
	"how much the tail narrows, from 0 to 1 (default 0.75)", .min = 0, .max = 1),
OPTION(POINTER_OPTION_COLOR, "color", COLOR, LOOKS, "the colour of the body"),
OPTION(POINTER_OPTION_OUTLINE_COLOR, "outline-color", COLOR, LOOKS, "the colour of the outline"),
OPTION(POINTER_OPTION_HIDE_AFTER, "hide-after", DURATION, SHOWING,
	"hide it after this long without motion; 0 never does"),
OPTION(POINTER_OPTION_HIDDEN, "hidden", BOOLEAN, SHOWING, "never draw it"),
OPTION(POINTER_OPTION_SPACE, "space", NAME, PLACE, SPACE_HELP),
OPTION(POINTER_OPTION_OWNED, "owned", BOOLEAN, LIFETIME, OWNED_HELP));

TABLE(cone,
OPTION(CONE_OPTION_AT, "at", PLACE, VIEW, "where its eye is"),
OPTION(CONE_OPTION_FACING, "facing", ANGLE, VIEW, "where it looks: 0 is right, 90 is up"),
OPTION(CONE_OPTION_FOV, "fov", NUMBER, VIEW,
	"the whole angle, from 0 to 360", .min = 0, .max = 360),
OPTION(CONE_OPTION_RANGE, "range", DISTANCE, VIEW, "how far it sees"),
OPTION(CONE_OPTION_SHOW, "show", BOOLEAN, LOOKS, "draw it; a cone sees whether or not it is drawn"),
OPTION(CONE_OPTION_COLOR, "color", COLOR, LOOKS, "the colour that it is drawn in"),
OPTION(CONE_OPTION_GLOW, "glow", BOOLEAN, LOOKS,
	"light its eye and its edge; the default with no color"),
OPTION(CONE_OPTION_SWEEP, "sweep", SPAN, TURNING, "turn from facing+A to facing+B and back"),
OPTION(CONE_OPTION_PERIOD, "period", DURATION, TURNING, "the time of one sweep, there and back"),
OPTION(CONE_OPTION_TRACK, "track", NAME, TURNING, "the target that it turns to while it sees it"),
OPTION(CONE_OPTION_TURN_RATE, "turn-rate", NUMBER, TURNING,
	"degrees a second, while it tracks", .min = 0, .max = 1e7),
OPTION(CONE_OPTION_SPACE, "space", NAME, VIEW, SPACE_HELP),
OPTION(CONE_OPTION_OWNED, "owned", BOOLEAN, LIFETIME, OWNED_HELP));

TABLE(wall,
OPTION(WALL_OPTION_CLOSED, "closed", BOOLEAN, GENERAL, "join the last point to the first"),
OPTION(WALL_OPTION_SEGMENTS, "segments", BOOLEAN, GENERAL,
	"take the points in pairs, a wall for each"),
OPTION(WALL_OPTION_SPACE, "space", NAME, GENERAL, SPACE_HELP),
OPTION(WALL_OPTION_OWNED, "owned", BOOLEAN, GENERAL, OWNED_HELP),
OPTION(WALL_OPTION_MORE, "more", BOOLEAN, GENERAL,
	"hold these back until a wall add on this connection ends without more"));

TABLE(target,
OPTION(TARGET_OPTION_AT, "at", PLACE, GENERAL, "its centre"),
OPTION(TARGET_OPTION_RADIUS, "radius", DISTANCE, GENERAL, "it is seen if any part of this disc is"),
OPTION(TARGET_OPTION_SPACE, "space", NAME, GENERAL, SPACE_HELP),
OPTION(TARGET_OPTION_OWNED, "owned", BOOLEAN, GENERAL, OWNED_HELP));

TABLE(sees,
OPTION(SEES_OPTION_EXPLAIN, "explain", BOOLEAN, GENERAL, "say why each is seen or not"));
/* clang-format on */
