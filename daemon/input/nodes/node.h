/* An event node, opened and closed off the loop's thread. */
#pragma once

#include <libevdev/libevdev.h>

#include "daemon/input/nodes/identity.h"
#include "daemon/input/nodes/worker-jobs.h"

struct node {
	/* NULL, with a problem, if it could not be opened. */
	struct libevdev *events;
	struct problem problem;
	/* It is an ordinary pointing device, which libinput should be offered. */
	bool for_libinput;
	/*
	 * A second queue, if the device has both buttons and sticks: a jittering stick could
	 * otherwise overflow the kernel's buffer, and push a coin out of it.
	 */
	struct libevdev *sticks;
	/* For grab.h; -1, with a problem, if the node cannot be written. */
	int control;
	/* It has only keys such as power and volume, which are the system's and play no game. */
	bool is_system_control;
	struct worker_jobs *jobs;
	struct identity identity;

	/* The rest is private. */
	void (*opened)(void *data);
	void *data;
	bool opening;
};

/* Calls opened(), later and on the loop's thread, unless the node has been closed by then. */
struct node *node_open(struct worker_jobs *jobs, const struct identity *identity,
		       void (*opened)(void *data), void *data);

/* Takes NULL. */
void node_close(struct node *node);

/* A grab leaves `sticks` with nothing, so meanwhile `events` must get the axes too. */
void node_queue_all(struct node *node, bool all);

/* Whether the device has any code of this type from `first` to `last`. */
bool node_has(const struct node *node, unsigned type, unsigned first, unsigned last);
bool node_has_gamepad_buttons(const struct node *node);

/* Where an axis was when libevdev last read it, from 0 to 1 of its own range. */
double node_axis(const struct node *node, unsigned code);
struct position node_aim(const struct node *node);
