/* The scenes that drawing is measured on. */
#pragma once

#include "daemon/scene/scene.h"

struct workload {
	int zoom;        /* 1 for 1080p, 2 for 4K; what is drawn grows with it */
	int screen_zoom; /* if set, only the screen grows */
	int goos;
	int timers;
	int cones;
	bool cones_apart; /* small enough not to overlap, which would be more work for each */
	int walls;
	const char *sweep; /* the shape of a plain sweep, every pixel of which changes each frame */
	bool bezel;        /* a picture as large as the screen, with no two neighbours alike */
	bool text;         /* a line of words that changes at each frame */
	bool credit;       /* the timer of recipes/pay-to-play, during a game */
	bool new_looks;    /* the default ones, in place of those that cairo draws too */
	int part;          /* which run of that many timers and cones, out of a larger scene's */
};

struct scene *workload_start(const struct workload *workload);

/* Moves the scene on by a sixtieth of a second. */
void workload_step(const struct workload *workload, struct scene *scene, int frame);
