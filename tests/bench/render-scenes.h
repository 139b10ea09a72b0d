/* The scenes that drawing is measured on. */
#pragma once

#include "daemon/render/renderer.h"
#include "daemon/scene/scene.h"

struct workload {
	double zoom;   /* 1 for 1080p, 2 for 4K; what is drawn grows with it */
	int screen[2]; /* if set, its width and height, whatever the zoom */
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

/* All that draws a workload. Release 0.2.0 is built with this file too, and has its own. */
struct engine {
	struct scene *(*start)(const struct workload *workload);
	/* Moves the scene on by a sixtieth of a second. */
	void (*step)(const struct workload *workload, struct scene *scene, int frame);
	void (*destroy_scene)(struct scene *scene);
	struct renderer *(*create_renderer)(void);
	void (*destroy_renderer)(struct renderer *renderer);
	/* Like cairo, it ends with every pixel of the frame in plain memory. */
	void (*draw)(struct renderer *renderer, const struct scene *scene, uint32_t *picture);
};

extern const struct engine engine __attribute__((visibility("default")));
