/* The overlay, as an override-redirect X11 window. */
#pragma once

#include "client/window/session.h"

session_create x11_overlay_create;
