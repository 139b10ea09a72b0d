/* Gives the scene the configuration's sections, and the images that they name. */
#pragma once

#include "daemon/config/settings.h"
#include "daemon/scene/scene.h"

/*
 * Replaces the pointers' looks, the schedules, the styles and the images of the settings before.
 * The scene borrows from these settings until the next call, and their pixels move into it.
 */
void sections_apply_looks(struct scene *scene, struct settings *settings);

/* Draws again the images whose size follows the screen's, if that has changed. */
void sections_fit_images(struct scene *scene, struct settings *settings);

/*
 * Starts the missing timers, but not those that `old`, if any, had too. A failure is logged.
 * `no_storage` is NULL, or says why there can be no persistent timer.
 */
void sections_start_timers(struct scene *scene, const struct settings *settings,
			   const struct settings *old, const struct problem *no_storage);

/* Makes text, pictures, boxes and gauges anew, and removes those that only `old` had. */
void sections_show_widgets(struct scene *scene, const struct settings *settings,
			   const struct settings *old);

/* Protects those that should be. Call it again when a timer has become persistent. */
void sections_protect(struct scene *scene, const struct settings *settings);

/* Whether its `during` holds. */
bool sections_button_is_on(const struct scene *scene, const struct section *button);
