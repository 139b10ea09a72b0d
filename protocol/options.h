/* The `key=value` options of requests, which the configuration's sections share. */
#pragma once

#include "protocol/value.h"

#define OPTIONS_MAX 40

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

enum timer_option {
	TIMER_OPTION_IF_READY,
	TIMER_OPTION_IF_MISSING,
	TIMER_OPTION_PAUSED,
	TIMER_OPTION_CHARGES,
	TIMER_OPTION_RATE,
	TIMER_OPTION_REPEAT,
	TIMER_OPTION_MAX,
	TIMER_OPTION_PERSIST,
	TIMER_OPTION_OWNED,
	TIMER_OPTION_PROGRESS,
	TIMER_OPTION_RESET_ON_INPUT,
	TIMER_OPTION_ARM_ON_INPUT,
	TIMER_OPTION_SHOW_LAST,
	TIMER_OPTION_AT,
	TIMER_OPTION_SIZE,
	TIMER_OPTION_SPACE,
	TIMER_OPTION_FOLLOW,
	TIMER_OPTION_Z,
	TIMER_OPTION_HIDDEN,
	TIMER_OPTION_KEEP,
	TIMER_OPTION_SHAPE,
	TIMER_OPTION_FILL,
	TIMER_OPTION_DIRECTION,
	TIMER_OPTION_START_ANGLE,
	TIMER_OPTION_COLOR,
	TIMER_OPTION_BACKGROUND,
	TIMER_OPTION_EDGE,
	TIMER_OPTION_ICON,
	TIMER_OPTION_DIGITS,
	TIMER_OPTION_LABEL,
	TIMER_OPTION_EXPIRED_LABEL,
	TIMER_OPTION_WARN,
	TIMER_OPTION_FINISH,
	TIMER_OPTION_STYLE,
	TIMER_OPTION_COUNT,
};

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

enum add_option {
	ADD_OPTION_ONCE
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
extern const struct option_table add_option_table;
extern const struct option_table wait_option_table;
extern const struct option_table image_option_table;
extern const struct option_table space_option_table;
extern const struct option_table pointer_option_table;
extern const struct option_table cone_option_table;
extern const struct option_table wall_option_table;
extern const struct option_table target_option_table;
extern const struct option_table sees_option_table;
