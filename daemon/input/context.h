/* What the parts of this folder share. */
#pragma once

#include "daemon/input/input.h"

struct input {
	uv_loop_t *loop;
	struct scene *scene;
	const struct settings *settings;
	struct input_listener listener;
	void *listener_data;
	int rotate;

	struct worker_jobs *jobs;
	struct hotplug *hotplug;
	struct pointing *pointing; /* NULL until a device needs libinput */
	struct device **devices;
	size_t device_count;
	size_t device_capacity;

	bool changing; /* before() has been called, and after() not yet */
	bool active;   /* and something has counted as input meanwhile */
};
