/* Surrounds each run of changes to the scene with the listener's before() and after(). */
#pragma once

#include "daemon/input/device.h"
#include "daemon/scene/timer/holds.h"

/* Returns the scene, ready to be changed. */
static inline struct scene *changes_begin(struct input *input)
{
	if (!input->changing)
		input->listener.before(input->listener_data);
	input->changing = true;
	return input->scene;
}

/* A reader calls this when it has no more events for now. */
static inline void changes_finish(struct input *input)
{
	if (input->active)
		timers_activity(changes_begin(input));

	bool changed = input->changing;
	input->active = false;
	input->changing = false;
	if (changed)
		input->listener.after(input->listener_data);
}
