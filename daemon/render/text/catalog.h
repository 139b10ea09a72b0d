/* What fontconfig has installed. Any thread may ask, but not while it is being loaded. */
#pragma once

#include "common/problem.h"
#include "daemon/render/text/pango.h"

/*
 * After pango_load(). It adds these files and folders, each ending in a newline, or all that it
 * can, so `config` is set even if it fails. It is slow, and changes nothing until that is loaded.
 */
int catalog_scan(const char *paths, FcConfig **config, struct problem *problem);
void catalog_load(FcConfig *config);
bool catalog_is_empty(void);

/* For Pango, to change the families that stand in for a font which lacks a character. */
void catalog_order_fallbacks(FcPattern *pattern, void *data);

/*
 * Reads a name such as "DejaVu Sans Bold": a family, and then words for its style. Empty is the
 * default font. NULL, with a message, if that family is not installed.
 */
PangoFontDescription *catalog_describe(const char *font, struct problem *problem);

/* Leaves a message, which names the package to install, if no font has one of the characters. */
void catalog_check_coverage(const char *words, struct problem *warning);
