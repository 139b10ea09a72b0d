/* Gives the scene the configuration's sections, and the images that they name. */
#pragma once

#include "daemon/config/settings.h"
#include "daemon/scene/scene.h"

/*
 * Replaces the pointers' looks, the schedules, the styles and the images of the settings before.
 * The scene borrows from these settings until the next call, and their pixels move into it.
 */
void sections_apply_looks(struct scene *scene, struct settings *settings);

/* Whether each image whose size follows its screen's was decoded for these screens. */
bool sections_images_fit(const struct settings *settings,
			 const struct named_screen screens[LIMIT_SCREENS]);

/* Decodes again those that were not. That is slow, and touches no scene: any thread may call. */
void sections_fit_images(struct settings *settings,
			 const struct named_screen screens[LIMIT_SCREENS]);

/* Moves the pixels that the settings hold into the scene. */
void sections_give_images(struct scene *scene, struct settings *settings);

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
