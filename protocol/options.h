/* The `key=value` options of requests, which the configuration's sections share. */
#pragma once

#include "protocol/value.h"

#define OPTIONS_MAX 64 /* as many as `given` has bits */

/* What an option is for. Help and the manual list options in these groups, in this order. */
enum purpose {
	PURPOSE_GENERAL, /* for a table so short that it needs no groups */
	PURPOSE_CONTENT,
	PURPOSE_VIEW,
	PURPOSE_TURNING,
	PURPOSE_PLACE,
	PURPOSE_LOOKS,
	PURPOSE_SHOWING,
	PURPOSE_COUNTING,
	PURPOSE_COOLDOWN,
	PURPOSE_IDLE,
	PURPOSE_CREDIT,
	PURPOSE_LIFETIME,
	PURPOSE_COUNT,
};

struct option_table {
	const struct field *fields;
	size_t count;
};

/* Indexed like the table that they were parsed by. Start with `given` at 0. */
struct options {
	uint64_t given;
	struct value values[OPTIONS_MAX];
};

/* The option's value, or NULL if it was not given. */
static inline const struct value *options_get(const struct options *options, size_t index)
{
	return options->given >> index & 1 ? &options->values[index] : NULL;
}

/* Whether a boolean option was given, as yes. */
static inline bool options_flag(const struct options *options, size_t index)
{
	return options_get(options, index) && options->values[index].boolean;
}

/* The index of the option whose key is `length` bytes at `key`, in any letter case, or -1. */
int options_find(const struct option_table *table, const char *key, size_t length);

/* Parses one option; `text` is borrowed, and NULL for a bare key. The last of a repeat wins. */
int options_set(struct options *options, const struct option_table *table, const char *key,
		const char *text, struct problem *problem);

/* The same for a word, `key` or `key=value`. */
int options_set_word(struct options *options, const struct option_table *table, const char *word,
		     struct problem *problem);

/* The tables of timers, text, pictures, boxes and gauges all begin with these. */
enum placement_option {
	PLACEMENT_OPTION_AT,
	PLACEMENT_OPTION_SIZE,
	PLACEMENT_OPTION_SPACE,
	PLACEMENT_OPTION_FOLLOW,
	PLACEMENT_OPTION_Z,
	PLACEMENT_OPTION_HIDDEN,
	PLACEMENT_OPTION_ALIGN,
	PLACEMENT_OPTION_OPACITY,
	PLACEMENT_OPTION_FADE,
	PLACEMENT_OPTION_BLINK,
	PLACEMENT_OPTION_TIMER,
	PLACEMENT_OPTION_WHEN,
	PLACEMENT_OPTION_STYLE,
	PLACEMENT_OPTION_OWNED,
	PLACEMENT_OPTION_COUNT,
};

/* The bits of `when`. */
enum timer_condition {
	WHEN_RUNNING = 1 << 0,
	WHEN_PAUSED = 1 << 1,
	WHEN_ARMED = 1 << 2,
	WHEN_EXPIRED = 1 << 3,
	WHEN_WARNING = 1 << 4,
	WHEN_SHOWN = 1 << 5,
	WHEN_EMPTY = 1 << 6,
};

enum timer_option {
	TIMER_OPTION_AT = PLACEMENT_OPTION_AT,
	TIMER_OPTION_SIZE = PLACEMENT_OPTION_SIZE,
	TIMER_OPTION_SPACE = PLACEMENT_OPTION_SPACE,
	TIMER_OPTION_FOLLOW = PLACEMENT_OPTION_FOLLOW,
	TIMER_OPTION_Z = PLACEMENT_OPTION_Z,
	TIMER_OPTION_HIDDEN = PLACEMENT_OPTION_HIDDEN,
	TIMER_OPTION_STYLE = PLACEMENT_OPTION_STYLE,
	TIMER_OPTION_OWNED = PLACEMENT_OPTION_OWNED,

	TIMER_OPTION_IF_READY = PLACEMENT_OPTION_COUNT,
	TIMER_OPTION_IF_MISSING,
	TIMER_OPTION_PAUSED,
	TIMER_OPTION_CHARGES,
	TIMER_OPTION_RATE,
	TIMER_OPTION_REPEAT,
	TIMER_OPTION_MAX,
	TIMER_OPTION_PERSIST,
	TIMER_OPTION_PROTECTED,
	TIMER_OPTION_METERED,
	TIMER_OPTION_FREE,
	TIMER_OPTION_FORCE,
	TIMER_OPTION_PROGRESS,
	TIMER_OPTION_RESET_ON_INPUT,
	TIMER_OPTION_ARM_ON_INPUT,

	/* The looks that depend on the time that remains. */
	TIMER_OPTION_EXPIRED_LABEL,
	TIMER_OPTION_WARN,
	TIMER_OPTION_FINISH,
	TIMER_OPTION_KEEP,
	TIMER_OPTION_SHOW_LAST,

	/* The looks that gauges have too, in the same order. */
	TIMER_OPTION_SHAPE,
	TIMER_OPTION_FILL,
	TIMER_OPTION_DIRECTION,
	TIMER_OPTION_START_ANGLE,
	TIMER_OPTION_COLOR,
	TIMER_OPTION_BACKGROUND,
	TIMER_OPTION_EDGE,
	TIMER_OPTION_ICON,
	TIMER_OPTION_DIGITS,
	TIMER_OPTION_FORMAT,
	TIMER_OPTION_LABEL,
	TIMER_OPTION_FONT,

	TIMER_OPTION_COUNT,
};

/* Whether an option only changes how, where or when a timer is drawn. */
static inline bool timer_option_is_look(size_t index)
{
	return index < TIMER_OPTION_OWNED ||
	       (index >= TIMER_OPTION_EXPIRED_LABEL && index < TIMER_OPTION_COUNT);
}

enum timer_shape {
	SHAPE_RECT,
	SHAPE_ROUNDED,
	SHAPE_CIRCLE,
	SHAPE_RING,
	SHAPE_BAR
};
enum timer_fill {
	FILL_DRAIN,
	FILL_GROW
};
enum timer_direction {
	DIRECTION_CW,
	DIRECTION_CCW
};
enum timer_finish {
	FINISH_NONE,
	FINISH_FLASH,
	FINISH_PULSE
};
enum timer_format {
	TIMER_FORMAT_AUTO,
	TIMER_FORMAT_WHOLE,
	TIMER_FORMAT_SECONDS,
	TIMER_FORMAT_DAYS,
	TIMER_FORMAT_PERCENT
};

enum text_option {
	TEXT_OPTION_TEXT = PLACEMENT_OPTION_COUNT,
	TEXT_OPTION_FONT,
	TEXT_OPTION_COLOR,
	TEXT_OPTION_OUTLINE_COLOR,
	TEXT_OPTION_BACKGROUND,
	TEXT_OPTION_WIDTH,
	TEXT_OPTION_JUSTIFY,
	TEXT_OPTION_CLOCK,
	TEXT_OPTION_FOR,
};
enum text_justify {
	JUSTIFY_CENTER,
	JUSTIFY_LEFT,
	JUSTIFY_RIGHT
};

enum picture_option {
	PICTURE_OPTION_IMAGE = PLACEMENT_OPTION_COUNT,
	PICTURE_OPTION_FIT,
	PICTURE_OPTION_SMOOTH,
	PICTURE_OPTION_FOR,
};
enum picture_fit {
	PICTURE_FIT_CONTAIN,
	PICTURE_FIT_COVER,
	PICTURE_FIT_STRETCH
};

enum box_option {
	BOX_OPTION_COLOR = PLACEMENT_OPTION_COUNT,
	BOX_OPTION_RADIUS,
	BOX_OPTION_BORDER,
	BOX_OPTION_BORDER_COLOR,
	BOX_OPTION_FOR,
};

enum gauge_option {
	GAUGE_OPTION_VALUE = PLACEMENT_OPTION_COUNT,
	GAUGE_OPTION_MAX,
	GAUGE_OPTION_OVERFLOW_COLOR,
	GAUGE_OPTION_FOR,
	GAUGE_OPTION_LOOKS, /* the first of a timer's, from TIMER_OPTION_SHAPE on */
};

/* A gauge's index for one of those looks. */
#define GAUGE_LOOK(timer_option) ((timer_option)-TIMER_OPTION_SHAPE + GAUGE_OPTION_LOOKS)

/* A [style] section has a timer's options, and then the looks that only other kinds have. */
enum style_option {
	STYLE_OPTION_OUTLINE_COLOR = TIMER_OPTION_COUNT,
	STYLE_OPTION_WIDTH,
	STYLE_OPTION_JUSTIFY,
	STYLE_OPTION_FIT,
	STYLE_OPTION_SMOOTH,
	STYLE_OPTION_RADIUS,
	STYLE_OPTION_BORDER,
	STYLE_OPTION_BORDER_COLOR,
	STYLE_OPTION_OVERFLOW_COLOR,
};

enum add_option {
	ADD_OPTION_ONCE,
	ADD_OPTION_VALUE,
	ADD_OPTION_FORCE
};
enum cancel_option {
	CANCEL_OPTION_FORCE
};
enum takings_option {
	TAKINGS_OPTION_SINCE,
	TAKINGS_OPTION_UNTIL,
	TAKINGS_OPTION_BY, /* of totals */

	TAKINGS_OPTION_AFTER = TAKINGS_OPTION_BY, /* of lists */
	TAKINGS_OPTION_LIMIT,
};
enum takings_by {
	BY_DAY,
	BY_SOURCE
};
enum wait_option {
	WAIT_OPTION_UNTIL,
	WAIT_OPTION_TIMEOUT
};
enum wait_until {
	UNTIL_EXPIRED,
	UNTIL_RUNNING
};
enum image_option {
	IMAGE_OPTION_OWNED,
	IMAGE_OPTION_TEMPORARY
};
enum space_option {
	SPACE_OPTION_FIT
};
enum space_fit {
	FIT_CONTAIN,
	FIT_STRETCH
};

enum pointer_option {
	POINTER_OPTION_TRAIL,
	POINTER_OPTION_RADIUS,
	POINTER_OPTION_OUTLINE,
	POINTER_OPTION_FLOW,
	POINTER_OPTION_SCALE,
	POINTER_OPTION_COLOR,
	POINTER_OPTION_OUTLINE_COLOR,
	POINTER_OPTION_HIDE_AFTER,
	POINTER_OPTION_HIDDEN,
	POINTER_OPTION_SPACE,
	POINTER_OPTION_OWNED,
};

enum cone_option {
	CONE_OPTION_AT,
	CONE_OPTION_FACING,
	CONE_OPTION_FOV,
	CONE_OPTION_RANGE,
	CONE_OPTION_SHOW,
	CONE_OPTION_COLOR,
	CONE_OPTION_GLOW,
	CONE_OPTION_SWEEP,
	CONE_OPTION_PERIOD,
	CONE_OPTION_TRACK,
	CONE_OPTION_TURN_RATE,
	CONE_OPTION_SPACE,
	CONE_OPTION_OWNED,
};

enum wall_option {
	WALL_OPTION_CLOSED,
	WALL_OPTION_SEGMENTS,
	WALL_OPTION_SPACE,
	WALL_OPTION_OWNED,
	WALL_OPTION_MORE,
};

enum target_option {
	TARGET_OPTION_AT,
	TARGET_OPTION_RADIUS,
	TARGET_OPTION_SPACE,
	TARGET_OPTION_OWNED,
};

enum sees_option {
	SEES_OPTION_EXPLAIN
};

extern const struct option_table timer_option_table;
extern const struct option_table text_option_table;
extern const struct option_table picture_option_table;
extern const struct option_table box_option_table;
extern const struct option_table gauge_option_table;
extern const struct option_table style_option_table;
extern const struct option_table add_option_table;
extern const struct option_table cancel_option_table;
extern const struct option_table takings_list_option_table;
extern const struct option_table takings_total_option_table;
extern const struct option_table wait_option_table;
extern const struct option_table image_option_table;
extern const struct option_table space_option_table;
extern const struct option_table pointer_option_table;
extern const struct option_table cone_option_table;
extern const struct option_table wall_option_table;
extern const struct option_table target_option_table;
extern const struct option_table sees_option_table;
