/*
 * Finds what an eye sees between two bearings, piece by piece and in slices, with no allocation.
 * Wedge after wedge, it walks the trees from near to far, puts walls into a horizon, and skips the
 * boxes that this already hides: so its cost follows what is seen, not the size of the map.
 */
#pragma once

#include "sight/agenda.h"
#include "sight/horizon.h"
#include "sight/index/view.h"

/* Axes from the eye, in which the quadrant being scanned is where x and y are positive. */
struct sight_quadrant {
	struct sight_point eye;
	bool swapped; /* its x runs along the screen's y */
	double sign_x;
	double sign_y;
};

struct sight_scan {
	const struct sight_view *view;
	double range;
	int quarter_turns; /* from the right to the present quadrant */
	int last_quarter_turns;
	double start; /* the slant at which the next wedge starts */
	double last_end;
	double wedge_width;

	struct sight_quadrant quadrant;
	struct sight_horizon horizon;
	struct sight_agenda agenda;
};

/* The view must last as long as the scan. The bearings are at most 360 degrees apart. */
void sight_scan_init(struct sight_scan *scan, const struct sight_view *view, struct sight_point eye,
		     double range, double first_bearing, double width_degrees);

/* Takes the next piece, anticlockwise, and its wall unless it is an arc. Not 0 ends the scan. */
struct sight_receiver {
	int (*take)(void *data, const struct sight_piece *piece, const struct sight_wall *wall);
	void *data;
};

/* Returns 0 when done, 1 when the budget ran out, or what the receiver ended it with. */
int sight_scan_run(struct sight_scan *scan, const struct sight_receiver *receiver, int64_t *budget);

/* Hands over the pieces of a finished horizon, cut off at the range. */
int sight_scan_deliver(const struct sight_scan *scan, const struct sight_receiver *receiver);
