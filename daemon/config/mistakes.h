/*
 * Mistakes leave a configuration usable, but for the section that has one. A check or a reload
 * refuses them, since somebody is there to read why. A start only logs them: a cabinet that booted
 * yesterday must boot today, though a font has gone or a new release checks more.
 *
 * If the settings name a font, both calls wait until the fonts are loaded.
 */
#pragma once

#include "daemon/config/settings.h"

/* Fails with the first mistake. */
int mistakes_find(const struct settings *settings, struct problem *problem);

void mistakes_log(const struct settings *settings);

/* Those two calls begin with this, so call it again for the old settings if a reload is refused. */
int mistakes_use_fonts(const struct settings *settings, struct problem *problem);
