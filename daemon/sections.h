/* Gives the scene the configuration's [pointer], [style] and [timer] sections. */
#pragma once

#include "daemon/config/settings.h"
#include "daemon/scene/scene.h"

/* Replaces those of the settings before. The scene borrows from these until the next call. */
void sections_apply_looks(struct scene *scene, const struct settings *settings);

/* Starts the missing timers, but not those that `old`, if any, had too. A failure is logged. */
void sections_start_timers(struct scene *scene, const struct settings *settings,
			   const struct settings *old);
