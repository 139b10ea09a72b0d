/*
 * Words in the installed fonts. The fonts are listed by the first call that needs them, which can
 * take seconds while fontconfig scans a slow disk. Any thread may call.
 */
#pragma once

#include "common/problem.h"
#include "daemon/render/text/block.h"

void fonts_load(void);
bool fonts_are_loaded(void);

/*
 * Adds these files and folders, each ending in a newline, in place of those of the last call. If
 * the fonts are loaded, it also finds any that have been installed since. It fails if a file is no
 * font.
 */
int fonts_configure(const char *paths, struct problem *problem);

/* Rises whenever the fonts may have changed. */
uint32_t fonts_generation(void);

/*
 * Once they are loaded; it does no layout. -EINVAL means that there is no such font. Otherwise
 * `warning` has a message, naming the package to install, if some of the words have no font.
 */
int fonts_check(const char *font, const char *words, struct problem *problem,
		struct problem *warning);

/*
 * Lays the words out, and draws them in their colour, opaque. If `may_stamp`, large ones get stamps
 * and no pixels. False if there is no font at all.
 */
bool fonts_draw(const struct block_style *style, const char *words, bool may_stamp,
		struct block *block);
