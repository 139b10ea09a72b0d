/*
 * Gives the frame loop an output for each screen of the configuration, and keeps the scene's
 * screens as large as those. A screen keeps its index through reloads. One that is removed lets go
 * of its device, but keeps its output and its renderer, for which a request may be waiting.
 */
#pragma once

#include "daemon/config/settings.h"
#include "daemon/frame-loop.h"

/* At the start, when only the main one is open, and after each reload. */
void screens_configure(struct frame_loop *frame_loop, uv_loop_t *loop,
		       const struct settings *settings, bool starting,
		       const struct output_listener *listener);

/* For the listener, whose data is a screen loop. The first also emits the screen's event. */
void screens_on_changed(void *data);
void screens_on_frame(void *data);
