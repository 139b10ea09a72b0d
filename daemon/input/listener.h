/* How input reaches the rest of the daemon. */
#pragma once

struct section;

struct input_listener {
	/* These two surround each run of changes to the scene. */
	void (*before)(void *data);
	void (*after)(void *data);
	/* A button was pressed. Never called between the two. */
	void (*request)(void *data, const struct section *button);
};
