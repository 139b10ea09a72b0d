/*
 * The backend for real screens. It draws on an overlay plane above a KMS program, in the fbdev
 * beside the console, or alone on the primary plane: one backend, since only the card's state
 * tells which of them can be seen. This is its half on the loop's thread, which paints the surface
 * that the display thread gives it, and never waits for that thread once started.
 */
#pragma once

#include "daemon/output/backend.h"

extern const struct backend_ops drm_backend;
