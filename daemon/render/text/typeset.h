/* Words into pixels. It may take seconds the first time, so it is not for the loop's thread. */
#pragma once

#include "daemon/render/text/block.h"

/* What has no font is drawn as well as it can be, and the log says what to install. */
struct block typeset(const struct block_style *style, const char *words, bool may_stamp);
