/* An absolute pointer made through uinput, whose axes count the pixels of the display's mode. */
#pragma once

#include <libevdev/libevdev.h>

#include "daemon/input/nodes/worker-jobs.h"
#include "protocol/value.h"

#define MIRROR_PORT "ooze/forward"

/*
 * It gets the keys and mouse buttons of `source`. made() is called later, on the loop's thread,
 * unless the mirror has been destroyed by then; `problem` is NULL if it can be used.
 */
struct mirror *mirror_create(struct worker_jobs *jobs, const struct libevdev *source,
			     struct dimensions mode,
			     void (*made)(void *data, const struct problem *problem), void *data);

/* Takes NULL. The kernel releases whatever was held down. */
void mirror_destroy(struct mirror *mirror);

void mirror_point(struct mirror *mirror, int column, int row);

/* One event, in a frame of its own. */
void mirror_send(struct mirror *mirror, unsigned type, unsigned code, int value);
