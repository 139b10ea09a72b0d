/* The line of `doctor` on input: devices that cannot be opened, grabbed or copied, and the cure. */
#pragma once

#include "client/ooze.h"
#include "common/buffer.h"

/* It makes requests, so an earlier reply does not last. */
void devices_describe(struct ooze *ooze, struct buffer *text);
