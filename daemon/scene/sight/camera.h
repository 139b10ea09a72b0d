/* The cameras of spaces that follow something. */
#pragma once

#include "daemon/scene/scene.h"

/* Centres each on what it follows. One whose subject is missing stays where it is. */
void cameras_follow(struct scene *scene);
