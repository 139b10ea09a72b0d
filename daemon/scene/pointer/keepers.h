/* The connections that have said `input keep`: all input is kept from the program while any has. */
#pragma once

#include "daemon/scene/scene.h"

extern const struct scene_kind keeper_kind;

/* The end of the connection also ends its keeping. */
void keepers_set(struct scene *scene, uint64_t owner, bool keeps);
bool keepers_exist(const struct scene *scene);
