/* The limits of the protocol. Past one, the answer is `limit`. */
#pragma once

#include "common/array.h"
#include "common/clock.h"

#define DEFAULT_SOCKET_PATH "/run/ooze/ooze.sock"
#define DRAW_SOCKET_PATH "/run/ooze/draw.sock"

/* The part of a limit that the clients of the draw socket may use, all together. */
#define DRAW_SHARE(limit) ((limit) / 2)

#define LIMIT_LINE_BYTES 65536 /* without the line's ending */
#define LIMIT_BATCH_BYTES 16777216
#define LIMIT_UNREAD_BYTES 1048576
#define LIMIT_CONNECTIONS 256
#define LIMIT_TIMERS 4096
#define LIMIT_CONES 4096
#define LIMIT_TARGETS 4096
#define LIMIT_SPACES 4096
#define LIMIT_IMAGES 4096
#define LIMIT_WIDGETS 4096 /* of each kind: text, picture, box and gauge */
#define LIMIT_POINTERS 64
#define LIMIT_WINDOWS 8
#define LIMIT_WALLS 1000000
#define LIMIT_IMAGE_SIDE 4096
#define LIMIT_IMAGE_TOTAL_BYTES 134217728
#define LIMIT_NAME_BYTES 64
#define LIMIT_LABEL_BYTES 256
#define LIMIT_TEXT_BYTES 4096
#define LIMIT_FONT_BYTES 128
#define LIMIT_ONCE_BYTES 256
#define LIMIT_ONCE_IDS 1024
#define LIMIT_COORDINATE 1e7
#define LIMIT_DURATION_NS (NS_PER_SECOND * 86400 * 400)
