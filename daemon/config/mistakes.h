/*
 * Mistakes leave a configuration usable, but for the section that has one. A check or a reload
 * refuses them, since somebody is there to read why. A start only logs them: a cabinet that booted
 * yesterday must boot today, though a font has gone or a new release checks more.
 */
#pragma once

#include "daemon/config/settings.h"

/*
 * Puts their [fonts] to use, and loads the fonts if they name any. That can take seconds, so any
 * thread may call. If a reload is then refused, call it again for the old settings.
 */
int mistakes_load_fonts(const struct settings *settings, struct problem *problem);

/* After that, fails with the first mistake. */
int mistakes_find(const struct settings *settings, struct problem *problem);

/* Does both, and logs every mistake. */
void mistakes_log(const struct settings *settings);
