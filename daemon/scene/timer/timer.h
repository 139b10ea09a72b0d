/* One timer: its options, its state, and what it shows. */
#pragma once

#include "daemon/scene/placement.h"
#include "daemon/scene/timer/deadlines.h"
#include "daemon/scene/timer/until.h"
#include "protocol/options.h"

#define TIMER_TEXT_SIZE 16

/* How long a finish effect plays. */
#define TIMER_FINISH_NS (NS_PER_SECOND * 6 / 5)

/* The options that a timer keeps. Plain data, so that it can be copied and compared. */
struct timer_options {
	struct option_set given;          /* the options that its client or its style chose */
	struct option_set inherited;      /* those looks of `given` that follow the configuration */
	char style[LIMIT_NAME_BYTES + 1]; /* the [style] that it was given, or empty */

	int charges;
	double rate;
	bool repeat;
	bool up;
	bool overtime;
	bool open_to_run;
	int64_t max_ns;
	bool persist;
	bool protected;
	bool metered;
	bool free_play;
	bool reset_on_input;
	bool arm_on_input;
	bool log;
	int64_t show_last_ns; /* 0 for always */

	struct placement placement;
	bool keep;

	int shape;     /* enum timer_shape */
	int fill;      /* enum timer_fill */
	int direction; /* enum timer_direction */
	double start_angle;
	uint32_t color; /* the renderer chooses the colours that were not given */
	uint32_t background;
	uint32_t edge;

	char icon[LIMIT_NAME_BYTES + 1]; /* an image's name; the image may have been removed */
	bool digits;
	int format; /* enum timer_format */
	char font[LIMIT_FONT_BYTES + 1];
	char label[LIMIT_LABEL_BYTES + 1];
	char expired_label[LIMIT_LABEL_BYTES + 1];
	int64_t warn_ns; /* 0 for none */
	int finish;      /* enum timer_finish */
	bool plain;      /* the sweep in `color` and nothing else */
	bool classic;    /* flat colours */
};

static inline bool timer_options_given(const struct timer_options *options, enum timer_option which)
{
	return option_set_has(options->given, which);
}

enum timer_state {
	TIMER_RUNNING,
	TIMER_PAUSED,
	TIMER_ARMED,
	TIMER_EXPIRED
};

enum usage_kind {
	USAGE_NONE,
	USAGE_RUN,
	USAGE_VISIT
};

/* A game or a visit in progress: see usage.h. */
struct usage {
	enum usage_kind kind;
	bool is_counting;
	int64_t began_ns;
	int64_t date_ns;   /* of that, from 1970 */
	int64_t length_ns; /* as it stood at `since_ns` */
	int64_t since_ns;
	char tag[LIMIT_TAG_BYTES + 1];
};

/* A connection's hold on a timer, or its run of one. */
struct hold {
	uint64_t holder;
	unsigned count;
	bool by_draw_client;
	bool is_exclusive; /* of a run */
	int64_t since_ns;
};

/* Only the timers' own code changes these. Others read `object` and `options`, and a view. */
struct timer {
	struct object object;
	struct timer_options options;

	int64_t duration_ns;      /* what it restarts from */
	int64_t next_duration_ns; /* if not 0, takes its place at the next restart */
	int64_t refilled_ns;  /* if not 0, the most that it has held since `add` found it empty */
	int64_t remaining_ns; /* as it stood at `since_ns` */
	int64_t over_ns;      /* the same, of what it has counted since it reached zero */
	int64_t since_ns;
	struct until until;
	int64_t ticked_from_ns;  /* the latest stretch in which its time passed */
	int64_t ticked_until_ns; /* NEVER while that lasts */
	int charges;             /* ready to be spent */
	unsigned holds;          /* the connections that hold it */
	struct hold *holders;
	unsigned runs; /* the connections that run it */
	struct hold *runners;
	bool paused;
	bool armed;
	bool expired; /* its arrival at zero has been announced */
	bool warned;
	bool has_tainted_change; /* so input, which ends any other taint, leaves it tainted */
	bool gauge;              /* it stands at `gauge_progress` */
	double gauge_progress;
	int64_t finished_ns; /* when its finish effect last began, or NEVER */
	struct usage usage;
	struct once_list *once;

	/* Last, since a rollback must leave them alone. */
	struct deadline deadline;
	struct deadline drawn;
};

/* A timer at one moment. */
struct timer_view {
	enum timer_state state;
	bool shown; /* takes in hidden, armed, holds, show-last, keep and a playing finish effect */
	bool warning;
	bool gauge;
	double progress; /* of the sweep, which with show-last covers only that last part */
	double whole_progress;
	int64_t remaining_ns;
	int64_t duration_ns;
	int64_t over_ns;
	int64_t elapsed_ns;
	bool counts_up; /* its digits are of one of those two */
	int charges;
	const char *label; /* the one that applies now; may be empty */
	char text[TIMER_TEXT_SIZE];

	double progress_per_second; /* 0 while it stands still */
	int64_t finish_age_ns;      /* how far its finish effect has played, or -1 */
	int64_t next_change_ns;     /* when a field next changes other than smoothly, or NEVER */
};

struct timer_view timer_view(const struct timer *timer, int64_t now_ns);

const char *timer_state_name(enum timer_state state);
enum timer_state timer_state(const struct timer *timer);

/* Whether its time is passing. */
bool timer_is_ticking(const struct timer *timer);

/* A stopwatch runs at zero, and never expires. */
static inline bool timer_is_stopwatch(const struct timer *timer)
{
	return timer->options.up && timer->duration_ns == 0;
}

/* Whether it counts past zero now, as a stopwatch or in overtime, and how far it has got. */
bool timer_counts_over(const struct timer *timer);
int64_t timer_over_ns(const struct timer *timer, int64_t now_ns);

bool timer_is_run_by_draw_client(const struct timer *timer);

/* Whether input restarts it. */
static inline bool timer_is_idle(const struct timer *timer)
{
	return timer->options.reset_on_input || timer->options.arm_on_input;
}

/* A ticking timer stops a nanosecond short of zero: only its expiry takes it there. */
int64_t timer_remaining_ns(const struct timer *timer, int64_t now_ns);

static inline bool timer_warning_is_ahead(const struct timer *timer)
{
	return timer->options.warn_ns > 0 && !timer->warned && !timer_is_stopwatch(timer);
}

/* When it will be down to `remaining_ns`, or NEVER. */
int64_t timer_time_of_ns(const struct timer *timer, int64_t remaining_ns);

/* When its next event happens, or NEVER. */
static inline int64_t timer_event_ns(const struct timer *timer)
{
	return timer_time_of_ns(timer, timer_warning_is_ahead(timer) ? timer->options.warn_ns : 0);
}
