/* The typed values that arguments and options take. */
#pragma once

#include "common/number.h"
#include "protocol/error-code.h"

struct length {
	double amount;
	bool percent;
};

struct point {
	struct length x;
	struct length y;
};

struct size {
	struct length width;
	struct length height;
	bool full; /* the whole screen or space; the lengths then read 100% */
};

/* After the first, in reading order: (anchor - 1) % 3 is the column, (anchor - 1) / 3 the row. */
enum anchor {
	ANCHOR_NONE,
	ANCHOR_TOP_LEFT,
	ANCHOR_TOP,
	ANCHOR_TOP_RIGHT,
	ANCHOR_LEFT,
	ANCHOR_CENTER,
	ANCHOR_RIGHT,
	ANCHOR_BOTTOM_LEFT,
	ANCHOR_BOTTOM,
	ANCHOR_BOTTOM_RIGHT,
};

/* The anchors' names from ANCHOR_TOP_LEFT on, ending in NULL. */
extern const char *const anchor_names[];

/* With an anchor, `point` is that spot of the whole area, in percent. */
struct place {
	enum anchor anchor;
	struct point point;
};

struct span {
	double from;
	double to;
};

struct dimensions {
	int width;
	int height;
};

/* Each comment names the member of `struct value` that is filled. */
enum value_type {
	VALUE_BOOLEAN,    /* boolean */
	VALUE_INTEGER,    /* integer, from the field's min to its max */
	VALUE_NUMBER,     /* number, from the field's min to its max */
	VALUE_DISTANCE,   /* length, from 0 to the limit of coordinates */
	VALUE_ANGLE,      /* number, in degrees, not wrapped */
	VALUE_SPAN,       /* span: two angles, A:B */
	VALUE_DURATION,   /* duration_ns; negative only if the field's min is */
	VALUE_POINT,      /* point */
	VALUE_PLACE,      /* place */
	VALUE_SIZE,       /* size */
	VALUE_DIMENSIONS, /* dimensions, each from 1 to the field's max */
	VALUE_COLOR,      /* color */
	VALUE_CHOICE,     /* choice: an index into the field's choices */
	VALUE_CHOICES,    /* chosen: a bit for each of the choices in A,B; it may be empty */
	VALUE_NAME,       /* text only; an option's may be empty, for "none" */
	VALUE_PATTERN,    /* text only */
	VALUE_TEXT,       /* text only, of at most the field's max bytes */
	VALUE_SUBJECT,    /* point, if the text holds a comma; otherwise the text is a name */
};

struct value {
	const char *text; /* as it was given; borrowed */
	union {
		bool boolean;
		int integer;
		int choice;
		unsigned chosen;
		double number;
		int64_t duration_ns;
		uint32_t color; /* 0xRRGGBBAA, not premultiplied */
		struct length length;
		struct span span;
		struct point point;
		struct place place;
		struct size size;
		struct dimensions dimensions;
	};
};

enum right {
	RIGHT_DRAW, /* every client has it */
	RIGHT_FULL, /* the clients of the draw socket lack it */
};

/* An argument, an option, or a field of a reply or an event. */
struct field {
	const char *name; /* an option's key, or an argument's name in capitals */
	enum value_type type;
	const char *help;
	double min;
	double max;
	const char *const *choices; /* ends in NULL */
	const char *placeholder;    /* what help calls its value, if not what its type suggests */
	const char *refers;         /* the noun of the object that it names, or NULL */
	enum right rights;
	bool look;     /* it only changes how, where or when its object is drawn */
	bool or_time;  /* a duration may be @ and a time instead, which is left as text */
	bool optional; /* a reply or an event may leave it out */
	bool list;     /* it has a value for each subject, with commas between, and - for none */
};

int value_parse(const struct field *field, const char *text, struct value *value,
		struct problem *problem);

/* Appends the word that parses back to exactly this value. */
void value_format(const struct field *field, const struct value *value, struct buffer *buffer);

/* Whether it is a boolean, or a choice that begins with no and yes. Its bare key means yes. */
bool value_is_flag(const struct field *field);

/* How help writes a value of this type: `D`, `X,Y` and so on. */
const char *value_placeholder(enum value_type type);

/* A length in the units of `whole`, which is what 100% stands for. */
static inline double length_resolve(struct length length, double whole)
{
	return length.percent ? length.amount * whole / 100 : length.amount;
}

/* On a screen of this width and height. `scale` is the pixels in a unit of length. */
struct dimensions size_in_pixels(struct size size, double width, double height, double scale);
