/* What fontconfig has installed. It never changes once it is loaded, so any thread may ask. */
#pragma once

#include "common/problem.h"
#include "daemon/render/text/pango.h"

/* Once, after pango_load(). False if no font is installed. */
bool catalog_load(void);

/*
 * Reads a name such as "DejaVu Sans Bold": a family, and then words for its style. Empty is the
 * default font. NULL, with a message, if that family is not installed.
 */
PangoFontDescription *catalog_describe(const char *font, struct problem *problem);

/* Leaves a message, which names the package to install, if no font has one of the characters. */
void catalog_check_coverage(const char *words, struct problem *warning);
