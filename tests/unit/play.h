/* Building a scene from lines of the protocol, with no server. A refused line ends the program. */
#pragma once

#include "daemon/scene/scene.h"

struct scene *play_scene(int width, int height);

void play(struct scene *scene, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Moves the clock on to the goo's next tick. */
void play_tick(struct scene *scene);
