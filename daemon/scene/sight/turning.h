/*
 * Where a cone faces, as a function of time: it depends on no tick, and a year is as cheap as a
 * frame. A cone that loses what it chased stays as it is or, if it sweeps, turns back into its
 * sweep.
 */
#pragma once

#include "protocol/value.h"

struct turning_plan {
	double facing;
	struct span sweep;
	int64_t period_ns;
	double rate; /* degrees a second */
};

/* All zeroes faces right and stands still. */
struct turning {
	struct turning_plan plan;
	int64_t sweep_start_ns;
	int64_t since_ns;
	bool chasing;
	double from;   /* while chasing: its heading at `since_ns`, */
	double turn;   /* and how far it then had to go */
	double offset; /* otherwise: how far it was from its plan at `since_ns` */
};

/* A sweep starts afresh only if it differs. With `aimed`, the cone jumps to where the plan says. */
void turning_set_plan(struct turning *turning, const struct turning_plan *plan, bool aimed,
		      int64_t now_ns);

void turning_chase(struct turning *turning, double bearing, int64_t now_ns);
void turning_give_up(struct turning *turning, int64_t now_ns);

/* From 0 up to 360. */
double turning_heading(const struct turning *turning, int64_t now_ns);

bool turning_moves(const struct turning *turning, int64_t now_ns);
