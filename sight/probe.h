/* Whether a cone sees a point or a disc, and if not, why. */
#pragma once

#include "sight/cone.h"
#include "sight/scan.h"

/* The first that applies. */
enum sight_verdict {
	SIGHT_SEEN,
	SIGHT_OUT_OF_RANGE,
	SIGHT_OUTSIDE_ARC,
	SIGHT_BLOCKED,
	SIGHT_UNDECIDED, /* the budget ran out */
};

struct sight_disc {
	struct sight_point center;
	double radius; /* 0 for a point */
};

/* A point is always decided at once. */
enum sight_verdict sight_probe_point(const struct sight_view *view, const struct sight_cone *cone,
				     struct sight_point point, int64_t *budget);

/* One question. It needs no finishing, and can be given up at any time. */
struct sight_probe {
	const struct sight_view *view;
	struct sight_cone cone;
	struct sight_disc disc;
	struct sight_point aim; /* a point of the disc that only a wall could hide */
	int overlap_count;      /* where the disc's bearings meet the cone's, yet to be scanned */
	struct sight_overlap {
		double first_bearing;
		double width;
	} overlaps[3];
	struct sight_scan scan;
};

/* While the answer is SIGHT_UNDECIDED, keep the view and ask sight_probe_resume() for it. */
enum sight_verdict sight_probe_start(struct sight_probe *probe, const struct sight_view *view,
				     const struct sight_cone *cone, struct sight_disc disc,
				     int64_t *budget);
enum sight_verdict sight_probe_resume(struct sight_probe *probe, int64_t *budget);

/* After SIGHT_BLOCKED: the nearest wall in the way. */
const struct sight_wall *sight_probe_blocker(const struct sight_probe *probe, int64_t *budget);
