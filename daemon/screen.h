/* A screen, as its viewer sees it: after rotation. */
#pragma once

#define MAIN_SCREEN "main"

struct screen {
	int width; /* in square pixels, the coordinates that clients use */
	int height;
	int columns; /* the real grid: 2560x240 shown at 4:3 has width 320 and 2560 columns */
	int rows;
	double safe_area; /* the share of each side that anchored things keep clear of */
};
