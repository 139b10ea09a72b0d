/* The output of last resort: frames are drawn at 60 Hz, and go nowhere. */
#pragma once

#include "daemon/output/backend.h"

extern const struct backend_ops headless_backend;
