/* The affine map from a device to the screen. Both run from 0 to 1, from the top left. */
#pragma once

#include "common/problem.h"

struct position {
	double x;
	double y;
};

/* x' = m[0] x + m[1] y + m[2] and y' = m[3] x + m[4] y + m[5], as libinput writes it. */
struct calibration {
	double m[6];
};

/* Six numbers, or nine that end in 0 0 1, or 0, 90, 180 or 270 for calibration_turned(). */
int calibration_parse(const char *text, struct calibration *calibration, struct problem *problem);

/* For a device that lies on the pixel grid of a display with rotate=`degrees`. */
struct calibration calibration_turned(int degrees);

struct position calibration_place(const struct calibration *calibration, struct position position);

/* For a relative motion, which is scaled and turned but not shifted. */
struct position calibration_move(const struct calibration *calibration, struct position motion);
