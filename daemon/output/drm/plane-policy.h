/*
 * The policy of staying on screen, with no device in it. Its caller looks at the hardware, asks
 * what to do, does it, says how that went, and looks again until there is nothing to do.
 *
 * It never asks for a lease before a program has its picture up, since programs open and close the
 * card while they start; it commits only to put the plane on, resize it or take it off; and with
 * nothing shown it soon stops asking to be woken.
 */
#pragma once

#include "daemon/output/report.h"

/* What others show on the screen, on any plane. */
enum content {
	CONTENT_NOTHING,
	CONTENT_CONSOLE, /* the fbdev's memory, whoever draws in it */
	CONTENT_PROGRAM,
};

enum plane_state {
	PLANE_ABSENT, /* the CRTC has no suitable plane */
	PLANE_BUSY,   /* others use them all */
	PLANE_OFF,
	PLANE_ON,
};

struct display_state {
	enum reason obstacle; /* no device, no monitor and the like; REASON_NONE if none */
	bool has_mode;
	bool asleep;
	bool has_master;
	enum content content;
	enum plane_state plane;
	bool has_buffer;
	bool buffer_is_stale;  /* made for another mode, layout or CRTC */
	bool has_lease;        /* one that is awake, and holds the plane */
	bool needs_lease;      /* to be seen to change, even once the plane is placed */
	pixman_box32_t wanted; /* the part of the screen that the plane should cover */
	bool too_small;        /* it is on, and leaves some of that out */
	bool too_large;
	enum reason doubt; /* why a plane that is on may still not be seen; or REASON_NONE */
	bool has_fbdev;
	bool fbdev_is_usable;
	bool spare_is_lit;  /* on the same card, so the console's return would take it too */
	uint64_t situation; /* changes with the mode, the CRTC and the lease */
	bool shown;
	bool asked; /* someone wants to know whether the overlay would be seen */
};

enum action {
	ACTION_NONE,
	ACTION_LOOK_AGAIN,
	ACTION_LEASE, /* fails with -ENOTCONN if ooze-lease is not enabled */
	ACTION_TEST,
	ACTION_PLACE, /* or resize */
	ACTION_TAKE,  /* place the plane as master; fails with -EBUSY if there is one already */
	ACTION_REMOVE,
	ACTION_RESTORE_CONSOLE,
};

struct decision {
	enum action action;
	enum route route;
	enum reason reason;
	int64_t wake_ns; /* with ACTION_NONE, when to look again, or NEVER */
};

struct backoff {
	unsigned failures;
	int64_t until_ns;
};

/* All zeroes, but for the first two members, is a new one. */
struct plane_policy {
	enum output_kind kind;
	bool take_master;

	struct display_state last;
	struct backoff search;
	enum reason search_failure;
	int64_t searched_ns;
	struct backoff refusal;
	unsigned removals; /* by the program, each soon after the plane was placed */
	bool tested;
	int64_t placed_ns;
	int64_t park_ns;
	int64_t trim_ns;
	int64_t restore_ns; /* 0 unless the screen is abandoned; NEVER once that was tried */
	int64_t alert_until_ns;
};

struct decision plane_policy_decide(struct plane_policy *policy, const struct display_state *seen,
				    int64_t now_ns);

/* `result` is 0 or a negative errno. */
void plane_policy_record(struct plane_policy *policy, enum action action, int result,
			 int64_t now_ns);

/* Something opened or closed the card, or was plugged in. Returns when to look. */
int64_t plane_policy_notice(struct plane_policy *policy, int64_t now_ns);
