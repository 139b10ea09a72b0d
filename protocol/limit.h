/* The limits of the protocol, most of which are in protocol/ooze.toml. Past one, the answer is
 * `limit`. */
#pragma once

#include "common/array.h"
#include "common/clock.h"
#include "generated/limits.h"

#define DEFAULT_SOCKET_PATH "/run/ooze/ooze.sock"
#define DRAW_SOCKET_PATH "/run/ooze/draw.sock"

/* The part of a limit that the clients of the draw socket may use, all together. */
#define DRAW_SHARE(limit) ((limit) / 2)

#define LIMIT_DURATION_NS (NS_PER_SECOND * 86400 * 400)
